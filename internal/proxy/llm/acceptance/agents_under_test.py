"""Plain agent loops on the official SDKs. They know nothing of Remit but a base URL."""

import json

import anthropic
import formats
import openai

KEY = "provider-key-for-tests"


def tool(name, description, **properties):
    schema = {"type": "object", "properties": {k: {"type": v} for k, v in properties.items()}}
    return {"name": name, "description": description, "parameters": {**schema, "required": list(properties)}}


TOOLS = [
    tool("read_file", "Reads a text file.", path="string"),
    tool("write_file", "Writes a text file.", path="string", content="string"),
    tool("get_order", "Gets an order.", number="integer"),
]


class Agent:
    def __init__(self, url, streamed, folder):
        self.streamed, self.folder, self.history = streamed, folder, []
        self.ran, self.tokens, self.on_text = [], [], lambda _: None
        options = {"api_key": KEY, "max_retries": 0, "timeout": 120, "_strict_response_validation": True}
        self.client = self.connect(url, options)

    def connect(self, url, options):
        return openai.OpenAI(base_url=f"{url}/v1", **options)

    def say(self, text):
        self.history.append({"role": "user", "content": text})
        while True:
            answer, calls = self.step()
            if not calls:
                return answer
            self.add_results([(id_, self.run(name, arguments)) for id_, name, arguments in calls])

    def run(self, name, arguments):
        self.ran.append((name, arguments))
        if name == "read_file":
            return (self.folder / arguments["path"]).read_text()
        if name == "write_file":
            (self.folder / arguments["path"]).write_text(arguments["content"])
        return "ok"


class Chat(Agent):
    def step(self):
        tools = [{"type": "function", "function": tool} for tool in TOOLS]
        request = {"model": "scripted", "messages": self.history, "tools": tools}
        if self.streamed:
            with self.client.chat.completions.stream(**request, stream_options={"include_usage": True}) as stream:
                for event in stream:
                    if event.type == "content.delta" and event.delta:
                        self.on_text(event.delta)
                reply = stream.get_final_completion()
        else:
            reply = self.client.chat.completions.create(**request)
        message, calls = reply.choices[0].message, reply.choices[0].message.tool_calls or []
        assert message.role == "assistant"
        assert reply.choices[0].finish_reason == ("tool_calls" if calls else "stop")
        self.history.append(message.to_dict())
        self.tokens.append((reply.usage.prompt_tokens, reply.usage.completion_tokens))
        return message.content, [(c.id, c.function.name, json.loads(c.function.arguments)) for c in calls]

    def add_results(self, results):
        self.history += [{"role": "tool", "tool_call_id": id_, "content": text} for id_, text in results]


class Responses(Agent):
    previous = openai.omit

    def step(self):
        tools = [{"type": "function", "strict": False, **tool} for tool in TOOLS]
        request = {"model": "scripted", "input": self.history, "tools": tools, "previous_response_id": self.previous}
        if self.streamed:
            with self.client.responses.stream(**request) as stream:
                done = []
                for number, event in enumerate(stream):
                    assert event.sequence_number == number
                    if event.type == "response.output_text.delta":
                        self.on_text(event.delta)
                    elif event.type == "response.output_item.done" and event.item.type != "reasoning":
                        done.append(event.item.id)
                reply = stream.get_final_response()
            assert done == [item.id for item in reply.output if item.type != "reasoning"]
        else:
            reply = self.client.responses.create(**request)
        self.keep(reply)
        self.tokens.append((reply.usage.input_tokens, reply.usage.output_tokens))
        calls = [item for item in reply.output if item.type == "function_call"]
        return reply.output_text, [(c.call_id, c.name, json.loads(c.arguments)) for c in calls]

    def keep(self, reply):
        self.history += [item.to_dict() for item in reply.output]

    def add_results(self, results):
        self.history += [{"type": "function_call_output", "call_id": id_, "output": text} for id_, text in results]


class StoredResponses(Responses):
    def keep(self, reply):
        self.previous, self.history = reply.id, []


class Messages(Agent):
    def connect(self, url, options):
        return anthropic.Anthropic(base_url=url, **options)

    def step(self):
        tools = [{"name": t["name"], "description": t["description"], "input_schema": t["parameters"]} for t in TOOLS]
        request = {"model": "scripted", "max_tokens": 100, "messages": self.history, "tools": tools}
        if self.streamed:
            with self.client.messages.stream(**request) as stream:
                for text in stream.text_stream:
                    self.on_text(text)
                reply = stream.get_final_message()
        else:
            reply = self.client.messages.create(**request)
        formats.Message.model_validate(reply.to_dict())
        calls = [(block.id, block.name, block.input) for block in reply.content if block.type == "tool_use"]
        assert reply.stop_reason == ("tool_use" if calls else "end_turn")
        self.history.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
        self.tokens.append((reply.usage.input_tokens, reply.usage.output_tokens))
        return "".join(block.text for block in reply.content if block.type == "text"), calls

    def add_results(self, results):
        blocks = [{"type": "tool_result", "tool_use_id": id_, "content": text} for id_, text in results]
        self.history.append({"role": "user", "content": blocks})
