"""S3, SFTP, FTP and HTTP servers on loopback, with credentials of their own making."""

import asyncio
import http.server
import json
import os
import sys
import threading
from functools import partial

from harness import free_port
from services.servers import serve

PASSWORD = "correct-horse-battery"


class S3:
    """moto, as a process that checks each request's signature once its user is made."""

    def __init__(self, folder):
        import boto3

        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", folder / "output.log"
        env = {
            **os.environ,
            "INITIAL_NO_AUTH_ACTION_COUNT": "3",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port]
        self.process = serve(command, port, folder, env)

        def client(service, key, secret):
            return boto3.Session(key, secret, region_name="us-east-1").client(
                service, endpoint_url=self.url
            )

        iam = client("iam", "none", "none")
        iam.create_user(UserName="reader")
        allowed = {"Effect": "Allow", "Action": "s3:*", "Resource": "*"}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [allowed]})
        iam.put_user_policy(UserName="reader", PolicyName="s3", PolicyDocument=policy)
        made = iam.create_access_key(UserName="reader")["AccessKey"]
        self.key, self.secret = made["AccessKeyId"], made["SecretAccessKey"]
        self.client = client("s3", self.key, self.secret)
        self.client.create_bucket(Bucket="drop")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Sftp:
    """asyncssh, serving one folder. It notes the passwords sent and the files opened.

    It refuses to list a folder named `closed`, since root could read any real one.
    """

    def __init__(self, folder):
        import asyncssh

        self.root, self.port, self.passwords, self.opened = folder / "root", free_port(), [], []
        self.root.mkdir()
        host_key, own_key = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
        self.known_hosts, self.key_file = folder / "known_hosts", folder / "key"
        self.known_hosts.write_text(
            f"[127.0.0.1]:{self.port} {host_key.export_public_key().decode()}"
        )
        own_key.write_private_key(self.key_file)
        outer = self

        class Gate(asyncssh.SSHServer):
            def password_auth_supported(self):
                return True

            def validate_password(self, username, password):
                outer.passwords.append(password)
                return password == PASSWORD

        class Files(asyncssh.SFTPServer):
            def open(self, path, *arguments):
                outer.opened.append(path)
                return super().open(path, *arguments)

            def scandir(self, path):
                if path.endswith(b"/closed"):
                    raise asyncssh.SFTPPermissionDenied("Permission denied")
                return super().scandir(path)

        async def listen():
            return await asyncssh.listen(
                "127.0.0.1",
                self.port,
                server_factory=Gate,
                server_host_keys=[host_key],
                authorized_client_keys=asyncssh.import_authorized_keys(
                    own_key.export_public_key().decode()
                ),
                sftp_factory=lambda channel: Files(channel, chroot=bytes(self.root)),
            )

        self.loop = asyncio.new_event_loop()
        self.server = self.loop.run_until_complete(listen())
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def stop(self):
        async def close():
            self.server.close()
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in others:
                    task.cancel()
                await asyncio.wait(others)

        asyncio.run_coroutine_threadsafe(close(), self.loop).result(30)
        self.loop.call_soon_threadsafe(self.loop.stop)


class Ftp:
    """pyftpdlib, serving one folder to anyone, except for its subfolder `closed`."""

    def __init__(self, folder, has_mlsd):
        from pyftpdlib.authorizers import DummyAuthorizer
        from pyftpdlib.handlers import FTPHandler
        from pyftpdlib.ioloop import IOLoop
        from pyftpdlib.servers import FTPServer

        self.root = folder / "root"
        (self.root / "closed").mkdir(parents=True)

        class Handler(FTPHandler):
            authorizer = DummyAuthorizer()
            proto_cmds = {k: v for k, v in FTPHandler.proto_cmds.items() if has_mlsd or k != "MLSD"}  # noqa: RUF012

        Handler.authorizer.add_anonymous(str(self.root))
        Handler.authorizer.override_perm("anonymous", str(self.root / "closed"), "", recursive=True)
        self.server = FTPServer(("127.0.0.1", 0), Handler, IOLoop())
        self.url = f"ftp://127.0.0.1:{self.server.address[1]}"
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self._serve, daemon=True)
        self.thread.start()

    def _serve(self):
        while not self.stopped.is_set():
            self.server.ioloop.loop(timeout=0.02, blocking=False)
        self.server.close_all()

    def stop(self):
        self.stopped.set()
        self.thread.join()


class Http:
    """Python's file server. A path in `pages` is answered by that function instead."""

    def __init__(self, folder):
        self.root, self.pages, self.requests = folder / "root", {}, []
        self.root.mkdir()
        outer = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def send_head(self):
                outer.requests.append((self.command, self.path))
                page = outer.pages.get(self.path.partition("?")[0])
                return page(self) if page else super().send_head()

            def log_message(self, *arguments):
                pass

        handler = partial(Handler, directory=self.root)
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
