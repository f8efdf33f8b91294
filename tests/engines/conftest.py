import pytest

from tests.engines.drivers import CLASSES, started

pytest.register_assert_rewrite("tests.engines.checks")


def pytest_addoption(parser):
    parser.addoption("--engines", default=",".join(CLASSES), help="the targets to run on, parted by commas")
    parser.addoption("--rules", type=int, default=400, help="how many random rules to draw")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        chosen = metafunc.config.getoption("engines").split(",")
        metafunc.parametrize("engine", chosen, indirect=True, scope="session")


def pytest_collection_modifyitems(items):
    """A test marked `on("a", "b")` is for those targets alone."""
    items[:] = [
        item for item in items if all(item.callspec.params["engine"] in mark.args for mark in item.iter_markers("on"))
    ]


def pytest_configure(config):
    config.addinivalue_line("markers", "on(*targets): the targets that the test is for")


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.getreports("passed"):
        for _, line in report.user_properties:
            terminalreporter.write_line(line)


@pytest.fixture(scope="session")
def engine(request):
    with started(request.param) as running:
        yield running
