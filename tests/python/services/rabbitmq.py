"""A RabbitMQ with the exchange and queues that the manual gives, once in each virtual host."""

import json
import os
import shutil
from pathlib import Path

from harness import free_port
from services.servers import serve

# The one on the PATH is a wrapper that switches to the system's user and folders.
PROGRAM = shutil.which("rabbitmq-server", path="/usr/lib/rabbitmq/bin")
USER, PASSWORD = "filemart", "never/print+this="
TOPIC, ALL, ALERT = "/exchange/telemetry", "/amq/queue/all", "/amq/queue/alert"

_DEFINITIONS = Path(__file__).parents[3] / "docs" / "rabbitmq.json"


class RabbitMQ:
    def __init__(self, folder, virtual_hosts=1):
        self.folder, self.authority = folder, folder / "authority.pem"
        self.port, self.tls_port, mapper_port = free_port(), free_port(), free_port()
        self._unused = [f"site{number}" for number in range(virtual_hosts)]
        self._configure()
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(mapper_port),
            "ERL_AFLAGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} "
            "+S 2 +sbwt none +sbwtdcpu none +sbwtdio none",
            "RABBITMQ_NODENAME": "filemart@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "none"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RUNNING_UNDER_SYSTEMD": "true",  # so that the script becomes the server
        }
        self._mapper = serve(["epmd"], mapper_port, folder, self._env)
        try:
            self.start()
        except BaseException:
            self._mapper.kill()
            raise

    def new_url(self):
        """The address of an exchange and queues that nobody has used."""
        return f"amqp://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{self._unused.pop()}"

    def start(self):
        self._server = serve([PROGRAM], self.port, self.folder, self._env)

    def shut_down(self):
        self._server.terminate()
        self._server.wait()

    def stop(self):
        for process in (self._server, self._mapper):
            process.kill()
            process.wait()

    def _configure(self):
        import trustme

        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.authority)
        certificate = authority.issue_cert("localhost")
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")

        documented = json.loads(_DEFINITIONS.read_text())
        documented["permissions"] = [{"user": USER, "configure": "", "read": ".*", "write": ".*"}]
        definitions = {
            kind: [each | {"vhost": name} for each in declared for name in self._unused]
            for kind, declared in documented.items()
        }
        definitions["vhosts"] = [{"name": name} for name in self._unused]
        definitions["users"] = [{"name": USER, "password": PASSWORD, "tags": ""}]
        (self.folder / "definitions.json").write_text(json.dumps(definitions))
        (self.folder / "plugins").write_text("[rabbitmq_amqp1_0].")
        (self.folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\n"
            f"listeners.ssl.1 = 127.0.0.1:{self.tls_port}\n"
            f"ssl_options.certfile = {self.folder}/server.pem\n"
            f"ssl_options.keyfile = {self.folder}/server.pem\n"
            f"load_definitions = {self.folder}/definitions.json\n"
        )
