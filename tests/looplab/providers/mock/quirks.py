"""What each provider refuses, and how its replies differ from OpenAI's."""

import json
from hashlib import sha256


class Refused(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def refuse_if(condition, message, status=400):
    if condition:
        raise Refused(message, status)


def replies(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


def calls(*messages):
    return [call for message in messages for call in message.get("tool_calls") or []]


def refuse_broken_arguments(body, status=400):
    for call in calls(*replies(body)):
        try:
            json.loads(call["function"]["arguments"])
        except (TypeError, ValueError):
            raise Refused("Invalid tool call arguments.", status) from None


def refuse_unknown_message_keys(body, status):
    for message in body["messages"]:
        unknown = set(message) - {"role", "content", "tool_calls", "tool_call_id", "name"}
        refuse_if(unknown, f"Unsupported message properties: {sorted(unknown)}", status)


def write_no_arguments_as(text, message):
    for call in calls(message):
        if call["function"]["arguments"] == "{}":
            call["function"]["arguments"] = text


class Custom:
    """A plain OpenAI-compatible server, and the base of the others."""

    path = "/v1"
    model = "school-model"
    wrong_key_status = 401
    allowed_headers = {"authorization", "content-type"}
    padding = b""

    def check(self, body, headers):
        """Raises Refused, or leaves `body` as the practice model would take it."""

    def dress(self, choice):
        """Rewrites a reply in the provider's manner."""

    def restream(self, chunks):
        return chunks

    def error(self, message, status):
        return {"error": {"message": message, "type": "error", "param": None, "code": None}}

    def may_list(self, headers, key):
        return headers.get("authorization") == f"Bearer {key}"

    def listed(self):
        return [self.model, "text-embedding-small", "zeta-large"]

    def readable(self, method, status, headers):
        """Whether the answer has CORS headers."""
        return True


class OpenAI(Custom):
    model = "gpt-6-luna"

    def check(self, body, headers):
        reasoning = body.get("reasoning_effort") != "none"
        refuse_if(reasoning and "tools" in body, "Tools need reasoning_effort 'none' here.")
        refuse_if(reasoning and body.get("temperature", 1) != 1, "Unsupported temperature.")
        refuse_if("max_tokens" in body, "Use max_completion_tokens.")

    def dress(self, choice):
        choice["message"] |= {"refusal": None, "annotations": []}

    def readable(self, method, status, headers):
        return (method, status) != ("POST", 401)


class Anthropic(Custom):
    model = "claude-haiku-5"
    opt_in = "anthropic-dangerous-direct-browser-access"
    allowed_headers = Custom.allowed_headers | {opt_in, "x-api-key", "anthropic-version"}

    def check(self, body, headers):
        refuse_if("temperature" in body, "`temperature` is deprecated for this model.")
        form = body.get("response_format", {})
        refuse_if(form.get("type") == "json_object", "response_format must be json_schema.")
        if form.get("type") == "json_schema":
            refuse_if(form["json_schema"].get("strict") is not True, "strict must be true.")
            refuse_if('"minimum": ' in json.dumps(form), "Bounds are not supported.")

    def may_list(self, headers, key):
        return headers.get("x-api-key") == key and "anthropic-version" in headers

    def readable(self, method, status, headers):
        return headers.get(self.opt_in) == "true"


class Gemini(Custom):
    path = "/v1beta/openai"
    model = "gemini-3-flash"
    wrong_key_status = 400

    def check(self, body, headers):
        refuse_if({"seed", "store", "metadata"} & set(body), "Unknown name: cannot find field.")
        for first, *_ in filter(None, map(calls, replies(body))):
            signature = first.get("extra_content", {}).get("google", {}).get("thought_signature")
            known = ("c2lnbmVk", "skip_thought_signature_validator")
            refuse_if(signature not in known, "Function call is missing a thought_signature.")

    def dress(self, choice):
        if made := calls(choice["message"]):
            choice["finish_reason"] = "stop"
            del choice["message"]["content"]
            made[0]["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
            for call in made:
                call["id"] = ""

    def restream(self, chunks):
        """Calls have no index, so only a new id tells one from the next. The signature is late."""
        signatures = []
        for number, chunk in enumerate(chunks):
            for call in calls(*(choice["delta"] for choice in chunk["choices"])):
                del call["index"]
                if "id" in call:
                    call["id"] = f"function-call-{number}"
                if "extra_content" in call:
                    signatures.append({"extra_content": call.pop("extra_content")})
        late = [{"choices": [{"index": 0, "delta": {"tool_calls": [s]}}]} for s in signatures]
        return [*chunks[:-1], *late, chunks[-1]]

    def error(self, message, status):
        return [{"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}]

    def listed(self):
        return [f"models/{name}" for name in super().listed()]


class Groq(Custom):
    path = "/openai/v1"
    model = "openai/gpt-oss-20b"

    def check(self, body, headers):
        refuse_unknown_message_keys(body, 400)

    def dress(self, choice):
        write_no_arguments_as("null", choice["message"])
        if calls(choice["message"]):
            del choice["message"]["content"]


class OpenRouter(Custom):
    path = "/api/v1"
    model = "google/gemini-3-flash"
    padding = b"\n         \n"

    def check(self, body, headers):
        for reply in replies(body):
            signed = any(call["id"].startswith("tool_") for call in calls(reply))
            refuse_if(signed and not reply.get("reasoning_details"), "Echo reasoning_details.")

    def dress(self, choice):
        write_no_arguments_as("", choice["message"])
        choice["message"] |= {"refusal": None, "reasoning_details": [{"data": "c2lnbmVk"}]}
        for call in calls(choice["message"]):
            call["id"] = f"tool_{call['id']}"

    def restream(self, chunks):
        return [": OPENROUTER PROCESSING", *chunks]

    def may_list(self, headers, key):
        return True


class Mistral(Custom):
    model = "mistral-small-latest"

    def check(self, body, headers):
        unknown = {"max_completion_tokens", "store", "seed"} & set(body)
        refuse_if(unknown, f"extra_forbidden: {sorted(unknown)}", 422)
        refuse_unknown_message_keys(body, 422)
        for call in calls(*replies(body)):
            refuse_if(len(call["id"]) != 9 or not call["id"].isalnum(), "Bad tool call id.")
        for reply in replies(body):
            refuse_if(not reply.get("content") and not calls(reply), "Needs content or tool_calls.")
        roles = " ".join(message["role"] for message in body["messages"])
        refuse_if("tool user" in roles, "Unexpected role 'user' after role 'tool'.")
        if "random_seed" in body:
            body["seed"] = body.pop("random_seed")
        for reply in replies(body):
            if isinstance(reply.get("content"), list):
                reply["content"] = reply["content"][-1]["text"]

    def dress(self, choice):
        message = choice["message"]
        for call in calls(message):
            call["id"] = sha256(call["id"].encode()).hexdigest()[:9]
        if calls(message):
            message["content"] = ""
        else:
            message["tool_calls"] = None

    def restream(self, chunks):
        """Calls arrive whole, in the chunk that finishes the reply."""
        whole, kept = {}, []
        for chunk in chunks:
            pieces = calls(*(choice["delta"] for choice in chunk["choices"]))
            for piece in pieces:
                if whole.setdefault(piece["index"], piece) is not piece:
                    whole[piece["index"]]["function"]["arguments"] += piece["function"]["arguments"]
            if whole and chunk["choices"] and chunk["choices"][0]["finish_reason"]:
                chunk["choices"][0]["delta"] = {"content": "", "tool_calls": list(whole.values())}
            if not pieces:
                kept.append(chunk)
        return kept

    def error(self, message, status):
        return {"detail": message} if status == 401 else {"object": "error", "message": message}


class MistralReasoning(Mistral):
    model = "magistral-small-latest"

    def dress(self, choice):
        super().dress(choice)
        if text := choice["message"]["content"]:
            thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Let me see."}]}
            choice["message"]["content"] = [thought, {"type": "text", "text": text}]


class HuggingFace(Custom):
    model = "Qwen/Qwen3-32B"

    def error(self, message, status):
        return {"error": message}

    def may_list(self, headers, key):
        return True


class Ollama(Custom):
    model = "qwen3:8b"

    def check(self, body, headers):
        refuse_broken_arguments(body)
        body.pop("tool_choice", None)
        body.pop("max_completion_tokens", None)

    def dress(self, choice):
        message = choice["message"]
        message |= {"content": message["content"] or "", "reasoning": "Let me see."}


class LMStudio(HuggingFace):
    model = "qwen/qwen3-8b"

    def check(self, body, headers):
        refuse_if(isinstance(body.get("tool_choice"), dict), "Invalid tool_choice type: 'object'.")
        json_mode = body.get("response_format") == {"type": "json_object"}
        refuse_if(json_mode, "'response_format.type' must be 'json_schema' or 'text'")

    def dress(self, choice):
        choice["message"].setdefault("tool_calls", [])


class LlamaCpp(Custom):
    model = "qwen3-8b.gguf"

    def check(self, body, headers):
        refuse_broken_arguments(body, 500)
        if isinstance(body.get("tool_choice"), dict):
            del body["tool_choice"]

    def dress(self, choice):
        choice["message"]["reasoning_content"] = "Let me see."
        if choice["finish_reason"] != "length":
            for call in calls(choice["message"]):
                call["function"]["arguments"] = json.loads(call["function"]["arguments"])

    def may_list(self, headers, key):
        return True


class DeepSeek(Custom):
    """Has no preset, and insists on the very key that Groq and Mistral refuse."""

    def check(self, body, headers):
        for reply in replies(body):
            ours = any(call["id"].startswith("call_0_") for call in calls(reply))
            refuse_if(ours and "reasoning_content" not in reply, "Echo reasoning_content.")

    def dress(self, choice):
        choice["message"]["reasoning_content"] = "Let me see."
        for call in calls(choice["message"]):
            call["id"] = f"call_0_{call['id']}"


# Each preset's id, and the provider that it is for.
QUIRKS = {
    "openai": OpenAI,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "groq": Groq,
    "openrouter": OpenRouter,
    "mistral": Mistral,
    "huggingface": HuggingFace,
    "ollama": Ollama,
    "lmstudio": LMStudio,
    "llamacpp": LlamaCpp,
    "custom": Custom,
}
VARIANTS = [*QUIRKS.items(), ("mistral", MistralReasoning), ("custom", DeepSeek)]
