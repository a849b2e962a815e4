"""DRE-Former: vein segmentation."""
