from contextlib import AsyncExitStack

import pytest

from tests.lsp.editor import running


@pytest.fixture
async def serve(home):
    """`editor = await serve(project.root)` starts a server that lasts until the test ends."""
    async with AsyncExitStack() as stack:

        async def start(*folders, **options):
            return await stack.enter_async_context(running(folders, home, **options))

        yield start
