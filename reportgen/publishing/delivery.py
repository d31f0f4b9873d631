"""Send a message, and the PDF where the service takes one, through Apprise.

A URL holds its secrets anywhere, so messages name a destination by its place in the list and its service.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reportgen.errors import InputError

if TYPE_CHECKING:
    from apprise import NotifyBase

TIMEOUT_SECONDS = 120
#: As a flag, it overrides the destinations in the settings file.
NOWHERE = "none"


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    pdf: bytes | None = None
    failure: bool = False


def check_destinations(urls: Sequence[str]) -> None:
    for number, url in enumerate(urls, 1):
        if url != NOWHERE and _service(url) is None:
            raise InputError(
                f"--notify: URL {number} is not one that Apprise knows. "
                "Write it like mailtos://USER:PASSWORD@HOST?to=ADDRESS or slack://TOKEN/CHANNEL."
            )


def deliver(urls: Sequence[str], message: Message) -> list[str]:
    """Try every destination, and return a sentence for each that failed."""
    problems = []
    for number, url in enumerate(urls, 1):
        service = _service(url)
        if service is not None and not _send(service, message):
            problems.append(
                f"Not delivered to --notify URL {number} ({service.service_name}). "
                "Check its host and secrets: `apprise -vv -b test URL` shows the cause."
            )
    return problems


def _service(url: str) -> "NotifyBase | None":
    from apprise import Apprise, AppriseAsset

    # Without the image URLs, opening a message fetches nothing from a third party.
    asset = AppriseAsset(app_id="reportgen", app_desc="reportgen", image_url_mask="", image_url_logo="")
    return Apprise.instantiate(url, asset=asset)


def _send(service: "NotifyBase", message: Message) -> bool:
    from apprise import Apprise, NotifyFormat, NotifyType
    from apprise.attachment.memory import AttachMemory

    attach = None
    if message.pdf and service.attachment_support:
        attach = AttachMemory(content=message.pdf, name="report.pdf", mimetype="application/pdf")
    result = Apprise(service).notify(
        title=" ".join(message.title.split()),
        body=message.body,
        body_format=NotifyFormat.TEXT,
        notify_type=NotifyType.FAILURE if message.failure else NotifyType.INFO,
        attach=attach,
        timeout=TIMEOUT_SECONDS,
    )
    return bool(result)
