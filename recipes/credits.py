"""Who made the data that the bundled models learnt from."""

from midrib.inference.card import Credit

_COUNTING = "Roboflow Universe, via github.com/j4ck23/Leaf_Counting_Models"
_ROWS = {
    "rendered": ("Rendered scenes", "recipes/render_scenes.py", "Apache-2.0"),
    "mobilenetv3_large_100.ra_in1k": (
        "Backbone pretrained on ImageNet-1k",
        "Ross Wightman; huggingface.co/timm/mobilenetv3_large_100.ra_in1k",
        "Apache-2.0",
    ),
    "facebook/sam2.1-hiera-tiny": (
        "SAM 2.1's image encoder, first three stages, rounded to 8 bits",
        "Meta Platforms; huggingface.co/facebook/sam2.1-hiera-tiny",
        "Apache-2.0",
    ),
    "fatsia": (
        "Fatsia boxes (tomatos-ptdhy/fatsia-japonica), with masks model-labelled by SAM 2.1",
        _COUNTING,
        "CC BY 4.0",
    ),
    "strawberry": (
        "Strawberry leaflets (strawberry-leaves/yolo_training-obx60)",
        _COUNTING,
        "CC BY 4.0",
    ),
    "agapanthus": ("Agapanthus leaves", _COUNTING, "CC BY 4.0"),
    "yucca": ("Yucca leaves", _COUNTING, "CC BY 4.0"),
    "arabidopsis": (
        "Arabidopsis rosettes",
        "Jurado Ruiz et al., doi 10.1186/s13007-024-01138-x; github.com/Fedjurrui/Leaf-Tracking",
        "MIT",
    ),
    "rumex": (
        "Rumex in grass",
        "Güldenring et al., IROS 2021; github.com/RGring/WeedAnnotator",
        "BSD-3-Clause",
    ),
    "cucumber": (
        "Cucumber leaves, model-labelled",
        "Roboflow Universe abdelrahmanyasser/cucumber-disease-detection-uh0un, "
        "apparently from Sultana et al., doi 10.17632/y6d3z6f8z9.1",
        "CC BY 4.0",
    ),
    "grape": (
        "Grapevine leaves and veins",
        "Chitwood; github.com/DanChitwood/grapevine_ampelometry",
        "MIT",
    ),
    "soil": ("Soil backgrounds", "Sudars et al., Data in Brief 31:105833", "CC BY 4.0"),
}
ALL = {
    key: Credit(name=name, source=source, licence=licence)
    for key, (name, source, licence) in _ROWS.items()
}
