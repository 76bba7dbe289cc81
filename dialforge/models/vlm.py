"""Greedy answers from a Hugging Face vision-language model."""

from collections.abc import Sequence

import transformers

from dialforge.errors import InputError
from dialforge.models.loading import inference, is_vlm, load_model, load_processor, on_device
from dialforge.models.questions import Question, Reply
from dialforge.models.source import ModelSource


class Vlm:
    def __init__(self, source: ModelSource, on_gpu: bool) -> None:
        if not is_vlm(source):
            raise InputError(f"--model {source.name} is not a vision-language model that transformers can run.")
        self._processor = load_processor(transformers.AutoProcessor, source)
        if not getattr(self._processor, "chat_template", None):
            raise InputError(f"--model {source.name} has no chat template. Use its instruction-tuned version.")
        # Each answer must follow straight on from its question.
        self._processor.tokenizer.padding_side = "left"
        self._model = load_model(transformers.AutoModelForImageTextToText, source, on_gpu)

    def answer(self, questions: Sequence[Question], max_tokens: int, max_side: int | None) -> list[Reply]:
        conversations = [
            [
                {
                    "role": "user",
                    "content": [
                        {"type": "image", "image": one.picture(max_side)},
                        {"type": "text", "text": one.prompt},
                    ],
                }
            ]
            for one in questions
        ]
        inputs = self._processor.apply_chat_template(
            conversations,
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
            processor_kwargs={"padding": True},
        )
        # Some models ship with sampling or a repetition penalty, which would count against 11:11.
        greedy = {"do_sample": False, "num_beams": 1, "repetition_penalty": 1.0}
        with inference():
            tokens = self._model.generate(**on_device(inputs, self._model), max_new_tokens=max_tokens, **greedy)
        answers = tokens[:, inputs["input_ids"].shape[1] :].tolist()
        stops = self._model.generation_config.eos_token_id
        stops = set(stops) if isinstance(stops, list) else {stops}
        texts = self._processor.batch_decode(answers, skip_special_tokens=True)
        return [
            Reply(question.id, text.strip(), is_cut=stops.isdisjoint(answer))
            for question, answer, text in zip(questions, answers, texts, strict=True)
        ]
