"""A visitor who uses the HTTP interface."""

MOOD = {"attribute": "Mood", "low_label": "sad", "high_label": "happy"}


class Visit:
    """`client` is the `client` fixture or `server.client`."""

    def __init__(self, client, **fields):
        reply = client.post("/api/v1/sessions", json=fields if "study" in fields else MOOD | fields)
        assert reply.status_code == 201, reply.text
        self.client = client
        self.started = reply.json()
        self.id, self.token, self.trials = (self.started[name] for name in ("id", "token", "trials"))
        self.path = f"/api/v1/sessions/{self.id}"
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def put(self, trial, value, **fields):
        body = {"value": value, "response_ms": 1500} | fields
        return self.client.put(f"{self.path}/ratings/{trial}", json=body, headers=self.headers)

    def rate(self, values, **fields):
        """Rates the first trials."""
        for trial, value in enumerate(values):
            reply = self.put(trial, int(value), **fields)
            assert reply.status_code == 204, reply.text
        return self

    def get(self, path=""):
        return self.client.get(self.path + path, headers=self.headers)

    def stored(self):
        return {rating["trial"]: rating["value"] for rating in self.get().json()["ratings"]}
