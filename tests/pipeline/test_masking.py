import json

import numpy as np
import pytest

import reportgen
from reportgen.columns import Column
from reportgen.errors import InputError
from reportgen.pipeline.masking import masked
from reportgen.settings import Settings


@pytest.mark.parametrize(
    ("sql", "shown"),
    [
        ("select * from t where age > 30 and plan = 'pro'", "select * from t where age > 30 and plan = 'pro'"),
        ("age > 30 or m <> 'ann@example.com' -- she left", "age > 30 or m <> '***'"),
        ("WHO in ('a', 'it''s') and age = 4", "WHO in ('***', '***') and age = 4"),
        ("customer_id between 17 and 19 and x1 = 2", "customer_id between '***' and '***' and x1 = 2"),
        ("last_name = 'Quenwick'", "last_name = '***'"),
        (""""Ward" = 'east' """, """"Ward" = '***\'"""),
    ],
)
def test_sql_is_quoted_without_private_values(sql, shown):
    settings = masked(Settings(query=sql, target_where=sql, redact=("Ward",)), [Column("who", "id")])
    assert (settings.query, settings.target_where) == (shown, shown)


def test_no_output_holds_a_hidden_value_from_the_settings_or_a_second_code(customers):
    table = customers()
    table = table.assign(
        left=table.left.map({"yes": "MARKED", "no": "clear"}),
        customer_id=np.arange(700) // 4,
        account_no=[f"MARKED{age // 3:03}" for age in table.age],
    )
    options = {"target": "left", "redact": "left", "models": "linear", "group": "customer_id"}
    report = reportgen.analyze(table, positive="MARKED", missing="left=MARKED?", **options)
    assert "MARKED" not in json.dumps(report.metrics) + report.pages().files["report.html"].decode()
    with pytest.raises(InputError, match="has no such value"):
        reportgen.analyze(table, positive="MARKT", **options)
