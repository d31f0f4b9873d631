import shutil
import subprocess

import pytest

import reportgen


@pytest.mark.skipif(not shutil.which("verapdf"), reason="veraPDF is not installed")
def test_verapdf_accepts_the_pdf_as_pdfa_3a(customers, tmp_path):
    table = customers(rows=200).rename(columns={"age": "年齢"})
    pdf = reportgen.analyze(table, "left", models="linear", format="pdf").save(tmp_path) / "report.pdf"
    checked = subprocess.run(["verapdf", "--flavour", "3a", "--format", "text", "-v", pdf], capture_output=True)
    assert checked.stdout.startswith(b"PASS"), checked.stdout
