"""A classification service: `MODEL=topics.pk uvicorn examples.service:app --workers 2`."""

import os

from fastapi import FastAPI
from pydantic import BaseModel, Field

import pykernel as pk


class Request(BaseModel):
    text: str = Field(max_length=100_000)


class Answer(BaseModel):
    label: str
    probability: float


app = FastAPI()
model = pk.load(os.environ["MODEL"])


# Answering takes less time than handing over to a thread would, so it runs on the event loop.
@app.post("/classify")
async def classify(request: Request) -> Answer:
    label, probability = model.predict_one(request.text)
    return Answer(label=str(label), probability=probability)
