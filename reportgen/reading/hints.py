"""What a column's name suggests. It tips the balance only where the values leave room for both readings."""

import re

_BEINGS = (
    "customer|cust|client|patient|subject|participant|person|user|member|subscriber|account|household|employee|"
    "student|player|driver|borrower|donor|visitor|buyer|respondent|machine|device|engine|vehicle|sensor|animal"
)
_NUMBERED = "id|no|nr|num|number|key|ref|code|uuid|#"
_ENTITY = re.compile(
    rf"(^| )({_BEINGS})( ?({_NUMBERED}|name|email))?$|^[up]?id$"
    r"|(顧客|会員|患者|ユーザー?|社員|世帯|機械) ?(id|番号|コード)$"
)
_CATEGORY = re.compile(
    r"\b(zip|zipcode|post|postal|postcode|district|region|city|town|county|state|country|area|ward|neighbou?rhood|"
    r"station|store|shop|branch|site|location|product|item|sku|brand|category|type|class|model|department|occupation|job|industry)\b"
    r"|地区|地域|市区町村|郵便|駅|店舗|商品|種類|分類"
)
_COORDINATE = re.compile(r"\b(lat|latitude|lon|lng|long|longitude)\b|緯度|経度")
_BEGINNING = re.compile(
    r"\b(birth\w*|born|dob|built|founded|sign(ed)? ?up|join\w*|regist\w*|enrol\w*|hired?|since|first|last|expir\w*)\b"
    r"|生年月日|誕生|建築|登録|入会|入社|最終"
)
_DEADLINE = re.compile(r"\b(until|expir\w*|due|deadline|next|warranty|valid (to|thru|through))\b|期限|満了|予定|次回")
_YEAR, _MONTH, _DAY = (
    re.compile(r"\b(year|yr|yyyy|fy|jahr|année|año)\b|年度?$"),
    re.compile(r"\b(month|mnth|mon?|mm|monat|mois|mes)\b|月$"),
    re.compile(r"\b(day( of( the)? month)?|dd|tag|jour|día|dia)\b|日$"),
)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def names_an_entity(name: str) -> bool:
    return bool(_ENTITY.search(_words(name)))


def names_a_code(name: str) -> bool:
    """As "patient" and "patient no" do, and "revenue per patient" does not."""
    return bool(re.search(rf"^({_BEINGS})$|(id| ({_NUMBERED})|番号)$", _words(name)))


def names_a_category(name: str) -> bool:
    return bool(_CATEGORY.search(_words(name)))


def names_a_coordinate(name: str) -> bool:
    return bool(_COORDINATE.search(_words(name)))


def names_the_time(name: str) -> bool:
    return _words(name) in ("date", "day", "week", "month", "period", "time", "timestamp", "datetime", "日付", "年月")


def names_a_year(name: str) -> bool:
    return bool(_YEAR.search(_words(name)))


def is_month_of(name: str, year: str) -> bool:
    """As "sale month" is of "sale year"."""
    return _is_part_of(_MONTH, name, year)


def is_day_of(name: str, year: str) -> bool:
    return _is_part_of(_DAY, name, year)


def _is_part_of(unit: re.Pattern[str], name: str, year: str) -> bool:
    return bool(unit.search(_words(name))) and unit.sub("", _words(name)) == _YEAR.sub("", _words(year))


def names_a_deadline(name: str) -> bool:
    """A date that is set in advance, such as the end of a warranty."""
    return bool(_DEADLINE.search(_words(name)))


def names_a_milestone(name: str) -> bool:
    """A date in the life of the row's subject, such as a birth or a sign-up, and not the date of the row."""
    return bool(_BEGINNING.search(_words(name)))
