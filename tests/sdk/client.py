"""Drives a server with the official MCP SDK, and prints what it saw as JSON.

Usage: client.py MODE SERVER SNAPSHOT
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


async def main(mode, server, snapshot):
    parameters = StdioServerParameters(command=server, args=[snapshot])
    async with Client(parameters, mode=mode, read_timeout_seconds=120) as client:
        listed = await client.list_tools()
        found = await client.call_tool("magento_search", {"query": "free shipping for members"})
        failed = await client.call_tool("magento_find_class", {})
    seen = {
        "tools": [tool.name for tool in listed.tools],
        "found": found.content[0].text,
        "errors": [bool(found.is_error), bool(failed.is_error)],
    }
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
