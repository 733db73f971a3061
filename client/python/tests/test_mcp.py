"""`furrow mcp` as the official client sees it."""

import asyncio
import json
import os

from mcp import Client, StdioServerParameters


def test_an_agent_searches_reads_and_is_told_its_mistakes(coordinator, client, web):
    url = web.publish("Oats are dear", paragraphs=60)
    web.crawl(client, "Rye is cheap")
    unstored = web.publish("Figs are new")
    arguments = ["mcp", "--server", coordinator.address, "--allow-fetch"]

    async def converse():
        async with Client(StdioServerParameters(command="furrow", args=arguments, env=dict(os.environ))) as agent:

            async def call(tool, **arguments):
                result = await agent.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return json.loads(result.content[0].text)

            tools = {tool.name for tool in (await agent.list_tools()).tools}
            assert tools == {"search", "article", "stories", "trends", "sources", "read"}
            (found,) = (await call("search", query="oats"))["results"]
            assert found["url"] == url

            text, part = "", {"next_offset": 0}
            while "next_offset" in part:
                part = await call("article", id=found["id"], offset=part["next_offset"])
                text += part["text"]
            assert len(part["text"]) < len(text)
            assert text == client.article(found["id"]).text

            assert (await call("stories", since="2020-01-01"))["total"] == 2
            assert (await call("trends"))["articles"] == {"2020-03-01": 2}
            assert (await call("sources"))["sources"][0]["articles"] == 2
            assert (await call("read", url=unstored))["headline"] == "Figs are new"

            mistake = await agent.call_tool("search", {"query": "oats", "crawl": "frm"})
            assert mistake.is_error
            assert "the crawls are: farm" in mistake.content[0].text

    asyncio.run(converse())
