"""Case files as InkSplit never writes them."""

import json
import zipfile

from inksplit import api


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def rewrite(path, change):
    members = members_of(path)
    change(data := json.loads(members["case.json"]))
    write_members(path, members | {"case.json": json.dumps(data)})


def failures(path):
    return [str(check) for check in api.verify(path).checks if check.passed is False]
