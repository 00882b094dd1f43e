import pytest

from kbgraph.formats import read_dataset


@pytest.fixture
def save(tmp_path):
    """Write text or bytes, exactly, to a new file."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def facts():
    """The facts of a dataset, or of sources that it reads, as a set of tuples."""

    def facts(*sources, **options):
        dataset = sources[0] if hasattr(sources[0], "facts") else read_dataset(sources, **options)
        return set(dataset.facts.frame().itertuples(index=False, name=None))

    return facts


@pytest.fixture
def literals():
    """A dataset's literals as a set of tuples."""
    return lambda dataset: set(dataset.literals.itertuples(index=False, name=None))
