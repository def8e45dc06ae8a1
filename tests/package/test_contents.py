"""What the installed package and the archives hold."""

import re
from pathlib import Path

from tools import run


def symbols(file: Path, kinds: str, *options: str) -> set[str]:
    """The names that `nm` lists under one of the letters in `kinds`."""
    listing = run("nm", "--demangle", *options, file)
    return set(re.findall(rf"^[0-9a-f ]+ [{kinds}] (.*)", listing, re.MULTILINE))


def files(root: Path) -> set[Path]:
    return {path.relative_to(root) for path in root.rglob("*") if not path.is_dir()}


def test_the_command_conforms_with_the_checkout_gone(package):
    assert not Path(package.origins[0]).exists()
    summary = run(package.prefix / "bin/ulpzero", "conform", "--tier", "quick")
    assert re.search(r"^\d{4,} passed, 0 failed", summary, re.MULTILINE)


def test_no_file_of_ours_names_the_place_where_it_was_built(package):
    texts = [run("readelf", "--dynamic", package.prefix / "bin/ulpzero")]
    for name in files(package.prefix):
        if name.suffix in (".cmake", ".pc", ".hpp", ".h") and "kokkos" not in name.parts:
            texts.append((package.prefix / name).read_text())
    assert [text for text in texts for origin in package.origins if origin in text] == []


def test_the_headers_are_the_public_ones(static):
    names = {str(name) for name in files(static.prefix / "include/ulpzero")}
    assert {"ulpzero.hpp", "config.hpp", "ops/reduce/reduce.hpp"} <= names
    assert [
        name for name in names if re.search("ops/schedules|/kernel|backends/(?!.*vendor).*/", name)
    ] == []


def test_the_shared_library_exports_the_public_api(static, shared):
    defined = symbols(static.prefix / "lib/libulpzero.a", "T")
    public = {name for name in defined if re.match(r"ulpzero(_|::(?![a-z_]+::))", name)}
    assert len(public) > 100
    assert public - symbols(shared.prefix / "lib/libulpzero.so", "T", "--dynamic") == set()


def test_the_library_shares_no_math_with_a_caller(static):
    names = symbols(static.prefix / "lib/libulpzero.a", "TWVU")
    assert [name for name in names if "ulpzero::caller::" in name] == []


def test_a_process_has_one_kokkos_and_one_ulpzero(shared):
    command = shared.prefix / "bin/ulpzero"
    loaded = dict(re.findall(r"(lib\w+)\.so\S* => (\S+)", run("ldd", command)))
    for library in ("libulpzero", "libkokkoscore"):
        assert Path(loaded[library]).resolve().is_relative_to(shared.prefix.resolve())
    runtime = symbols(Path(loaded["libkokkoscore"]), "T", "--dynamic")
    assert "Kokkos::finalize()" in runtime
    library = symbols(Path(loaded["libulpzero"]), "Tt")
    assert runtime & library == set()
    exported = symbols(Path(loaded["libulpzero"]), "T", "--dynamic")
    assert (runtime | exported) & symbols(command, "Tt") == set()


def test_the_tarball_and_the_deb_hold_the_package(shared, tmp_path):
    [tarball], [deb] = shared.archives.glob("*.tar.gz"), shared.archives.glob("*.deb")
    run("tar", "--extract", "--file", tarball, "--directory", tmp_path)
    run("dpkg-deb", "--extract", deb, tmp_path)
    for prefix in (tmp_path / tarball.name.removesuffix(".tar.gz"), tmp_path / "usr"):
        assert files(prefix) == files(shared.prefix)
        assert " 0 failed" in run(prefix / "bin/ulpzero", "conform", "--filter", "softmax/*")

    depends = run("dpkg-deb", "--field", deb, "Depends")
    names = {dependency.split()[0] for dependency in depends.split(",")}
    assert {"libc6", "libc6-dev", "libstdc++6"} <= names
    assert any(re.match("libgomp|libomp", name) for name in names)
    assert not any("kokkos" in name for name in names)
