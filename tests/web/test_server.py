from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from exgen.errors import ExgenError
from exgen.web.server import MAX_REQUEST_BYTES, serving
from exgen.web.site import new_site


@pytest.fixture(scope="module")
def port():
    with serving(new_site()) as address:
        yield urlsplit(address).port


def get(port, path, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def test_styles_and_fonts_are_served_with_the_policy(port):
    for path, kind in [("web/base.css", "text/css"), ("fonts/ExgenSerif-Bold.ttf", "font/ttf")]:
        response = get(port, f"/static/{path}")
        assert response.headers.get_content_type() == kind
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["mistakes.toml", "web/base.html", "../templates/print.css"])
def test_nothing_else_is_served(port, path):
    assert get(port, f"/static/{path}").status == 404


def test_localhost_answers_only_to_its_own_names(port):
    assert get(port, "/static/fonts.css", Host=f"localhost:{port}").status == 200
    assert get(port, "/static/fonts.css", Host=f"other.example:{port}").status == 400


def test_a_huge_request_is_refused(port):
    assert get(port, "/", **{"Content-Length": MAX_REQUEST_BYTES + 1}).status == 413


def test_a_busy_port_is_named(port):
    with pytest.raises(ExgenError, match=f"port {port}"), serving(new_site(), port=port):
        pass
