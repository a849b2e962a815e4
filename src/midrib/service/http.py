"""Leaves and cuts over HTTP."""

import asyncio
import socket
import time
from base64 import b64encode
from collections import Counter, deque
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import uvicorn
from fastapi import Depends, FastAPI, File, Form, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field

from midrib import __version__
from midrib.core.errors import MidribError
from midrib.io.camera import parse_camera
from midrib.io.photos import Encoded
from midrib.service.gate import Gate, Limits
from midrib.service.station import Station
from midrib.sources.shot import Shot

PAGE = Path(__file__).with_name("page.html")
PAGE_POLICY = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"
RECENT, FRAME_SECONDS = 1000, 5.0


class Answer(BaseModel, extra="allow"):
    frame_id: str | None = Field(description="As it was sent.")
    status: str = Field(description="ok, no_plant or unreadable")
    error: str | None
    leaves: list[dict[str, Any]] = Field(description="As in cuts.json, or in leaves.json.")
    overlay: str | None = Field(None, description="A JPEG in base 64, if it was asked for.")


@dataclass
class Wishes:
    frame_id: Annotated[str | None, Form(max_length=200, description="Is echoed.")] = None
    keep: Annotated[float | None, Form(description="In place of the server's.")] = None
    overlay: Annotated[bool, Form(description="Also draw the result.")] = False


@dataclass
class Posted:
    photo: UploadFile
    depth: Annotated[UploadFile | None, File(description="A 16-bit PNG, aligned.")] = None
    camera: Annotated[UploadFile | None, File(description="In place of the server's.")] = None


def create_app(station: Station, limits: Limits) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(title="midrib", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Gate, limits=limits)
    seconds: dict[str, deque[float]] = {job: deque(maxlen=RECENT) for job in ("cuts", "leaves")}
    statuses, started = Counter[str](), time.monotonic()
    documented: dict[str, Any] = {"response_model": Answer, "responses": {422: {"model": Answer}}}

    def work(job: str, shot: Shot, camera: bytes | None, wishes: Wishes) -> dict[str, Any]:
        own = parse_camera(camera, "The posted camera") if camera else None
        task = station.task(job == "cuts", wishes.keep, own, wishes.overlay)
        result, files = station.answer(task, shot)
        content = asdict(task.provenance) | result.details_record() | result.facts
        if job == "leaves":
            content["leaves"] = [
                row | leaf for row, leaf in zip(result.traits, result.leaves, strict=True)
            ]
        return content | {"overlay": b64encode(*files.values()).decode() if files else None}

    async def answer(job: str, shot: Shot, camera: bytes | None, wishes: Wishes) -> JSONResponse:
        began = time.monotonic()
        try:
            content = await asyncio.wrap_future(
                station.worker.submit(work, job, shot, camera, wishes)
            )
        except MidribError as error:
            content = _failure(error)
        statuses[content["status"]] += 1
        if not content["error"]:
            seconds[job].append(time.monotonic() - began)
        return _response(content, wishes.frame_id, 422 if content["error"] else 200)

    async def posted(job: str, files: Posted, wishes: Wishes) -> JSONResponse:
        photo, depth, camera = [await _read(file) for file in vars(files).values()]
        shot = Shot("frame", photo or Encoded("photo", b""), depth)
        return await answer(job, shot, camera.content if camera else None, wishes)

    @app.post("/cuts", **documented)
    async def cuts(
        files: Annotated[Posted, Depends()], wishes: Annotated[Wishes, Depends()]
    ) -> Any:
        """A cut or a skip for each leaf of a posted frame."""
        return await posted("cuts", files, wishes)

    @app.post("/leaves", **documented)
    async def leaves(
        files: Annotated[Posted, Depends()], wishes: Annotated[Wishes, Depends()]
    ) -> Any:
        """The mask and traits of each leaf of a posted frame."""
        return await posted("leaves", files, wishes)

    @app.post("/camera/cuts", **documented)
    async def camera_cuts(wishes: Annotated[Wishes, Depends()]) -> Any:
        """The same as /cuts, for the next frame of the server's own camera."""
        source = station.source
        if not source or not (shot := await asyncio.to_thread(source.expect(), FRAME_SECONDS)):
            cause = "No frame came from the camera." if source else "The server has no --source."
            return _response(_failure(cause), wishes.frame_id, 503 if source else 404)
        return await answer("cuts", shot, None, wishes)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Latency is that of the last good frames, waiting included."""
        return asdict(station.provenance) | {
            "status": "ok",
            "has_source": bool(station.source),
            "uptime_seconds": round(time.monotonic() - started),
            "in_hand": limits.in_hand,
            "frames": statuses,
            "latency_ms": {job: _percentiles(own) for job, own in seconds.items()},
        }

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(PAGE.read_bytes(), headers={"Content-Security-Policy": PAGE_POLICY})

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        cause = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        id = (await request.form()).get("frame_id")
        return _response(_failure(cause), id if isinstance(id, str) else None, 422)

    return app


def serve(station: Station, limits: Limits, host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
        config = uvicorn.Config(create_app(station, limits), log_level="warning", lifespan="off")
        uvicorn.Server(config).run([listener])


async def _read(file: UploadFile | None) -> Encoded | None:
    return Encoded(file.filename or "upload", await file.read()) if file else None


def _failure(cause: object) -> dict[str, Any]:
    return {"status": "unreadable", "error": str(cause), "leaves": []}


def _response(content: dict[str, Any], frame_id: str | None, status: int) -> JSONResponse:
    return JSONResponse({"frame_id": frame_id} | content, status, {"Cache-Control": "no-store"})


def _percentiles(seconds: deque[float]) -> dict[str, float] | None:
    return (
        {f"p{n}": round(1000 * np.percentile(seconds, n), 1) for n in (50, 99)} if seconds else None
    )
