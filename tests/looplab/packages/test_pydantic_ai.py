from looplab.packages import connect_sdks

AGENT = '''
import pydantic_ai
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

def add(a: int, b: int):
    """Add two numbers."""
    return a + b

provider = OpenAIProvider(base_url=LLM_BASE_URL, api_key=LLM_API_KEY)
agent = pydantic_ai.Agent(OpenAIChatModel(LLM_MODEL, provider=provider), tools=[add])
(await agent.run("What is 2 + 3?")).output
'''


def test_a_frameworks_own_client_is_drawn_as_one_conversation(lab):
    connect_sdks()
    assert "5" in lab.run(AGENT)
    assert [call["list"] for call in lab.calls] == [0, 0]
    # The banner is what starts its check for a new version.
    assert lab.names["pydantic_ai"].BANNER_ENABLED is False
