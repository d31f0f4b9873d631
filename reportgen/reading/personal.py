"""Recognising columns of names, mail addresses, phone numbers and postal addresses."""

import re
from collections import Counter
from collections.abc import Collection

from reportgen.reading.cells import narrow, share
from reportgen.reading.common_names import FAMILY_NAMES, GIVEN_NAMES, JAPANESE_FAMILY_NAMES

_FEWEST_BY_SHAPE = 8
_MAIL = re.compile(r"[\w.+-]@[\w-]+\.\w")
_PHONE = re.compile(
    r"(?i:tel:? ?)?(\+\d[\d ()./-]{7,18}|\(?0\d{1,4}\)?[ ./(-]?\d{1,4}[ .)-]?\d{3,4}([ -]\d{2,4})?|0\d([ .]\d\d){4}"
    r"|((00)?1[ .-])?(\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|\d{3}-\d\d-\d{4})( ?(x|ext\.?) ?\d+)?"
)
#: IP addresses, IBANs, card numbers and UUIDs.
_ACCOUNT = re.compile(
    r"(\d{1,3}\.){3}\d{1,3}|[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,7}( ?[A-Z\d]{1,3})?|[3-6]\d{3}([ -]?\d{4}){3}"
    r"|(?i:[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})"
)
_STREETS = (
    "st|street|ave|avenue|rd|road|blvd|boulevard|ln|lane|dr|drive|way|ct|court|pl|place|sq|square|terrace|close|"
    "crescent|hwy|highway|pkwy|parkway|circle|trail|gardens|row|suite|apt"
)
_ADDRESS = re.compile(
    rf"(?i:\b\d+[a-z]?,? (\S+ ){{1,4}}({_STREETS})\b|\bp\.? ?o\.? box \d|(straße|strasse|str\.|weg|platz) \d|\d,? rue )"
    r"|, [A-Z]{2} \d{5}\b|\w,? [A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$"
    r"|〒 ?\d{3}|[都道府県市区町村郡].*(\d+(番|号|-\d)|丁目 ?\d)|[都道府県].+[市区町村].+\d"
)
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Miss|Dr|Prof|Mme|Herr|Frau)\.? [A-Z]|\w{2} ?(様|さん|殿)$")
_JAPANESE_NAME = re.compile(
    rf"({'|'.join(JAPANESE_FAMILY_NAMES)}) ?[ぁ-ヿ一-鿿々]{{1,4}}(?<![市区町村県駅店社線台部課])"
)
_TWO_JAPANESE_WORDS = re.compile(r"[ぁ-ヿ一-鿿々]{1,5} [ぁ-ヿ一-鿿々]{1,5}")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")

_PEOPLE = (
    "customer|client|contact|employee|patient|student|member|owner|manager|agent|rep|representative|salesperson|person|"
    "author|doctor|physician|teacher|driver|user|holder|passenger|guest|buyer|seller|applicant|staff|assignee|host"
)
_NAME_HEADER = re.compile(
    rf"^(names?|nom|nombre)$|\b(first|last|full|given|family|middle|maiden|nick|sur|fore|vor|nach|{_PEOPLE}) ?name\b"
    r"|氏名|名前|姓名|^[姓名]$|苗字|名字|(顧客|者|社員|会員|客様|従業員|ユーザー?)名|フリガナ|ふりがな"
)
_ROLE_HEADER = re.compile(rf"\b({_PEOPLE}|by|assigned to)$|担当者?$|[者員]$")
_THING_HEADER = re.compile(
    r"product|item|model|brand|make|categor|type|class|group|kind|segment|status|reason|method|plan|channel|source|"
    r"campaign|title|role|job|occupation|position|department|dept|team|club|company|industry|sector|school|course|"
    r"subject|degree|city|town|county|state|country|region|district|area|hood|ward|station|store|shop|branch|site|"
    r"location|place|port|hotel|venue|species|breed|colou?r|genre|style|diagnos|drug|service|descr|vendor|supplier"
)
_MUTE_HEADER = re.compile(r"([a-z]|col|column|field|var|attr|feature|who)? ?(\d*|[a-z])")
_PHONE_HEADER = re.compile(r"phone|\b(tel|mobile|cell|fax|msisdn|contact (no|number)|ssn)\b|電話|携帯|連絡先")
_ADDRESS_HEADER = re.compile(r"\b(address|addr|street)( line)? ?\d?$|住所|番地")


def personal_kind(name: str, sample: Collection[str]) -> str | None:
    """ "mail", "phone", "digits", "address" or "name", from distinct texts. The header lowers the evidence needed."""
    header = _words_of(name)
    texts = [narrow(text[:200]) for text in sample]
    if share(texts, _MAIL.search) >= 0.2:
        return "mail"
    if share(texts, _is_phone) >= 0.5 or (named_like_phone(name) and share(texts, _has_many_digits) >= 0.3):
        return "phone"
    if share(texts, _ACCOUNT.fullmatch) >= 0.8 and "version" not in header:
        return "digits"
    if share(texts, _ADDRESS.search) >= 0.3 or (_ADDRESS_HEADER.search(header) and share(texts, _is_long) >= 0.5):
        return "address"
    return "name" if _are_names(header, texts) else None


def named_like_phone(name: str) -> bool:
    return bool(_PHONE_HEADER.search(_words_of(name)))


def _words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]+", " ", narrow(name)).casefold().strip()


def _digits(text: str) -> int:
    return sum(character.isdigit() for character in text)


def _is_phone(text: str) -> bool:
    return bool(_PHONE.fullmatch(text)) and _digits(text) >= (10 if text.isdigit() else 9)


def _has_many_digits(text: str) -> bool:
    return _digits(text) >= 7


def _is_long(text: str) -> bool:
    return len(text) >= 10 or (len(text) >= 6 and (_digits(text) > 0 or not text.isascii()))


def _are_names(header: str, texts: Collection[str]) -> bool:
    if _NAME_HEADER.search(header):
        return True
    known = share(texts, _is_known_name)
    if _ROLE_HEADER.search(header) and (known >= 0.1 or share(texts, _is_shaped_like_name) >= 0.8):
        return True
    if known >= 0.2 and known * len(texts) >= 1.5:
        return True
    if _are_uncommon_names(header, texts):
        return True
    alone = share(texts, lambda text: text.casefold() in GIVEN_NAMES | FAMILY_NAMES or text in JAPANESE_FAMILY_NAMES)
    return len(texts) >= 3 and alone >= 0.4


def _are_uncommon_names(header: str, texts: Collection[str]) -> bool:
    """Nearly all are two capitalised words, and no word recurs as "North" or "Card" would among labels."""
    if len(texts) < (3 if _MUTE_HEADER.fullmatch(header) else _FEWEST_BY_SHAPE) or _THING_HEADER.search(header):
        return False
    words = Counter(word for text in texts for word in set(text.split()))
    shaped = share(texts, lambda text: text.istitle() and _is_shaped_like_name(text))
    return shaped >= 0.9 and words.total() < 2.4 * len(texts) and max(words.values()) <= 1 + len(texts) / 10


def _is_shaped_like_name(text: str) -> bool:
    words = text.replace(",", " ").replace(".", " ").split()
    latin = 2 <= len(words) <= 4 and all(_NAME_WORD.fullmatch(word) for word in words)
    return (latin and words[0][0].isupper() and words[-1][0].isupper()) or bool(_TWO_JAPANESE_WORDS.fullmatch(text))


def _is_known_name(text: str) -> bool:
    if len(text) > 90:
        return False
    if _TITLE.search(text) or _JAPANESE_NAME.fullmatch(text):
        return True
    words = _NAME_WORD.findall(text.casefold())
    if not 2 <= len(words) <= 4 or _digits(text):
        return False
    given, family = (words[1], words[0]) if "," in text else (words[0], words[-1])
    return given in GIVEN_NAMES or family in FAMILY_NAMES
