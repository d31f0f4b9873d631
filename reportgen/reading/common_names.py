"""Frequent names. A column of people holds some of them, whoever else is in it.

Names that are also everyday words, colours or well-known places are left out.
"""

_GIVEN = """
aaron adam ahmed aisha alan albert alex alexander alexandra ali alice alicia amanda amelia amy ana andrea andrew angela
ann anna anne anthony antonio arthur ashley barbara ben benjamin betty beth bob brandon brenda brian bruce carl carlos
carmen carol caroline catherine charles cheryl chloe chris christina christine christopher claire craig cynthia daniel
danielle dave david deborah debra denise dennis diana diane diego donald donna dorothy douglas edward elena elizabeth
emily emma eric erin ethan eva fatima francesco frank gabriel gary george giovanni gloria gregory hannah hans harry
heather helen henry hiroshi ian isabella ivan jack jacob jacqueline james jane janet jason jean jeffrey jennifer jeremy
jerry jesse jessica jim joan joe john jonathan jorge jose josé joseph joshua joyce juan judith judy julia julie justin
karen kate katherine kathleen kathryn kayla keith kelly kenji kenneth kevin kimberly kyle larry laura lauren lawrence
leo liam linda lisa lucas lucy luis luke marco margaret maria maría marie mario mark martha martin mary matthew megan
melissa mia michael michelle miguel mike mohamed mohammed muhammad nancy natalie nathan nicholas nicole noah olga oliver
olivia omar oscar pablo pamela patricia patrick paul pedro peter philip pierre priya rachel rahul raj ralph raymond
rebecca richard robert roger ronald roy russell ruth ryan sam samantha samuel sandra sara sarah scott sean sharon
shirley simon sophia sophie stefan stephanie stephen steve steven susan takashi tammy taro teresa terry thomas tiffany
timothy tina todd tom tony tracy tyler victor vincent walter wei wendy william yuki zachary
"""
_FAMILY = """
adams allen alvarez anderson bailey baker bennett brooks campbell carter castillo chavez chen clark collins cooper cox
cruz davies davis diaz doe dubois edwards evans fernandez fischer flores foster garcia garcía gomez gonzalez gupta
gutierrez harris hernandez howard huang hughes ito ivanov jackson jimenez johnson jones kato kelly khan kim kobayashi
kowalski kumar lee lewis li liu lopez martin martinez mendoza meyer miller mitchell moore morales morgan morris müller
murphy myers nakamura nelson nguyen o'brien ortiz parker patel perez peterson phillips ramirez ramos reed reyes
richardson rivera roberts robinson rodriguez rogers ross rossi ruiz sanchez sanders santos sato schmidt schneider scott
sharma silva singh smith stewart suzuki takahashi tanaka taylor thomas thompson torres turner walker wang watanabe
watson weber williams wilson wright wu yamada yamamoto yang yoshida zhang
"""
_JAPANESE_FAMILY = """
佐藤 鈴木 高橋 髙橋 田中 伊藤 渡辺 渡邊 渡部 山本 中村 小林 加藤 吉田 山田 佐々木 山口 松本 井上 木村
斎藤 斉藤 齋藤 清水 山崎 池田 橋本 阿部 石川 山下 中島 石井 小川 前田 岡田 長谷川 藤田 後藤 近藤 村上
遠藤 青木 坂本 福田 太田 西村 藤井 金子 岡本 藤原 中野 三浦 原田 中川 松田 竹内 小野 田村 中山 和田 石田
森田 上田 内田 柴田 酒井 宮崎 横山 高木 安藤 宮本 大野 小島 谷口 工藤 今井 高田 丸山 増田 杉山 村田 大塚
小山 平野 藤本 河野 上野 野口 武田 松井 岩崎 菅原 木下 久保 佐野 野村 松尾 市川 菊地 杉本 古川 大西 島田
水野 桜井 高野 吉川 山内 西田 飯田 菊池 西川 小松 北村 安田 五十嵐 川口 平田 中田 服部 サトウ スズキ
タカハシ タナカ イトウ ワタナベ ヤマモト ナカムラ コバヤシ カトウ ヨシダ ヤマダ ササキ ヤマグチ マツモト
"""
# Capitalised labels such as "Credit Card" hold these words, and people's names do not.
_LABELS = """
account accounts active agree always and annual average basic business college corporate credit customer dealer debit
degree diploma direct disagree email employed enterprise existing expenses family first form former fourth full
graduate high inactive individual large married medium mid month monthly mostly neutral never new none not of office
often online only other others owner part payment phone poor premium primary private public quite regular returning
sales satisfied school second secondary single slightly sometimes somewhat standard store strongly student support
third time transfer unknown upper very voucher web week with without year years
"""

GIVEN_NAMES = frozenset(_GIVEN.split())
FAMILY_NAMES = frozenset(_FAMILY.split())
JAPANESE_FAMILY_NAMES = tuple(_JAPANESE_FAMILY.split())
LABEL_WORDS = frozenset(_LABELS.split())
