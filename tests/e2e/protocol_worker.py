"""A worker from docs/protocol.md alone. The coordinator greets slot 1 in each tick's first round.
An agent, which asks for neither rounds nor packed messages, logs the greetings that it reads."""

import os

import bus_pb2 as bus
import zmq


def play(tick, answer, action_size):
    for row in range(len(tick.lanes)):
        if action_size == 0 and tick.talk and tick.round == 0:
            answer.addressed.add(row=row, to=1, data=b"hello")
        if action_size > 0:
            ends = [0, *tick.inbox_ends] if tick.inbox_ends else [0] * (row + 2)
            inbox = range(ends[row], ends[row + 1])
            greetings = sum(tick.addressed[i] and tick.messages[i] == b"hello" for i in inbox)
            answer.logs.add(row=row, name=os.environb[b"MUSTER_NAME"], value=greetings)
            answer.actions.append(0)


socket = zmq.Context.instance().socket(zmq.DEALER)
socket.linger = 0
socket.connect(os.environ["MUSTER_ENDPOINT"])
reply = bus.ToWorld(protocol=1, ticket=int(os.environ["MUSTER_TICKET"]), hello={})
while True:
    socket.send(reply.SerializeToString())
    request = bus.FromWorld.FromString(socket.recv())
    if request.HasField("stop") or request.HasField("refusal"):
        break
    reply.answer.Clear()
    reply.answer.sequence = request.sequence
    if request.HasField("welcome"):
        action_size = request.welcome.action_size
        reply.answer.talks = action_size == 0
    else:
        play(request.tick, reply.answer, action_size)
