"""A rover written from docs/protocol.md, with pyzmq and the generated messages alone.

pip install pyzmq protobuf
protoc -I ../../proto --python_out=. bus.proto results.proto
muster run scenario.toml
"""

import os
import sys
from collections.abc import Sequence
from typing import Any

import bus_pb2 as bus
import zmq


def move(readings: Sequence[float]) -> list[float]:
    """Toward the POIs and away from the other rovers. The world clamps it to the top speed."""
    front_left, back_left, back_right, front_right = (
        1000 * (pois - 4 * rovers) for pois, rovers in zip(readings[:4], readings[4:], strict=True)
    )
    return [
        front_left + front_right - back_left - back_right,
        front_left + back_left - front_right - back_right,
    ]


def play(tick: Any, answer: Any) -> None:
    begin = 0
    for end in tick.observation_ends:  # One row for each lane.
        answer.actions.extend(move(tick.observations[begin:end]))
        begin = end
    if tick.orders:
        answer.actions[:] = tick.orders


def connect() -> "zmq.Socket[bytes]":
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    socket.linger = 0
    socket.ipv6 = "[" in os.environ["MUSTER_ENDPOINT"]
    if secret := os.environb[b"MUSTER_SECRET_KEY"]:
        socket.curve_secretkey = secret
        socket.curve_publickey = zmq.curve_public(secret)
        socket.curve_serverkey = os.environb[b"MUSTER_WORLD_KEY"]
    socket.connect(os.environ["MUSTER_ENDPOINT"])
    return socket


def main() -> None:
    socket = connect()
    reply = bus.ToWorld(protocol=bus.PROTOCOL_VERSION, ticket=int(os.environ["MUSTER_TICKET"]))
    reply.hello.pid = os.getpid()
    socket.send(reply.SerializeToString())
    answered = 0
    while True:
        if not socket.poll(1000):  # The last frame may have been lost.
            socket.send(reply.SerializeToString())
            continue
        request = bus.FromWorld.FromString(b"".join(socket.recv_multipart()))
        if request.HasField("stop") or request.HasField("refusal"):
            sys.exit(request.refusal or None)
        if request.sequence == answered + 1:
            answered += 1
            reply.answer.Clear()
            reply.answer.sequence = answered
            play(request.tick, reply.answer)
            socket.send(reply.SerializeToString())


if __name__ == "__main__":
    main()
