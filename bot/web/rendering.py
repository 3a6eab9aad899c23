"""The templates, and the files that they refer to."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.review import measure
from bot.web import typesetting

_FONTS = {
    "font_source_sans_pro": ("SourceSansPro-Regular", "SourceSansPro-Semibold"),
    "font_source_serif_pro": ("SourceSerifPro-Regular", "SourceSerifPro-Semibold"),
}


@cache
def assets() -> dict[str, bytes]:
    """Every file under /static/, by name. A request picks one, and never names a path."""
    ours = {path.name: path.read_bytes() for path in (Path(__file__).parent / "static").iterdir()}
    return ours | {
        f"{face}.otf": files(package).joinpath("files", f"{face}.otf").read_bytes()
        for package, faces in _FONTS.items()
        for face in faces
    }


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("bot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=typesetting.displayed,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        counted=typesetting.counted,
        excerpt=typesetting.excerpt,
        fingerprint=typesetting.fingerprint,
        link_runs=typesetting.link_runs,
        relative_time=typesetting.relative_time,
        sentence=typesetting.sentence,
        site_name=typesetting.site_name,
        span_of_time=typesetting.span_of_time,
        web_link=typesetting.web_link,
        word_runs=typesetting.word_runs,
        xor_terms=typesetting.xor_terms,
    )
    # In every asset's address, so that a browser may keep them until Kibitz is upgraded.
    edition = hashlib.blake2b(b"".join(assets().values()), digest_size=6).hexdigest()
    environment.globals.update(measure=measure, static=f"/static/{edition}")
    return environment
