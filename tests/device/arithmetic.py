"""Looks in AMD GPU code for arithmetic whose bits could differ from IEEE 754's.

The library asks for many FMAs by name, so an instruction cannot show that it was contracted. The
bitcode from which it came does, and `-Xclang -fembed-bitcode=all` keeps that in the code object.
"""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from binaries import hip_code_objects, output_of, section, sections_of

# What allows the compiler to change a result.
LICENCES = {
    "contraction": r"call .*@llvm\.fmuladd|= .* contract ",
    "fast math": r'= .* (fast|afn|arcp|reassoc|nnan|ninf|nsz) |"unsafe-fp-math"="true"',
}

NEVER = re.compile(
    r"v_((exp|log|sin|cos)_|\w+_legacy_|sqrt_f64|rsq_f32"  # Approximate.
    r"|(rcp|rsq|sqrt|(pk_)?(add|sub|subrev|mul|fma|fmac|mad|mac))_f16"  # Not computed in float.
    r"|(fma|mad)_mix(lo|hi)|dot\w+_b?f|mfma)"  # Rounded at other places.
)

# Estimates, each with an instruction that reads it in a sequence whose result is exact.
REFINEMENTS = {
    "v_rcp_f32": r"v_fma_f32 .*, 1\.0$|v_mul_f32\w* .*0x5f7ffffc",  # The latter divides integers.
    "v_rcp_f64": r"v_fma_f64 .*, 1\.0$",
    "v_sqrt_f32": r"v_add_u32\w* \w+, -1, ",
    "v_rsq_f64": r"v_mul_f64 .*, 0\.5$",
}


def is_refined(opcode: str, instructions: list[str], at: int) -> bool:
    result = instructions[at].split()[1].rstrip(",")
    for later in islice(instructions, at + 1, at + 1000):
        written, *read = re.findall(r"\b[vs](?:\d+|\[\d+:\d+\])|$", later)
        if result in read and re.match(REFINEMENTS[opcode], later):
            return True
        if result == written:
            break
    return False


def inexact_instructions(code: Path) -> Iterator[str]:
    listing = output_of("llvm-objdump", "--disassemble", code)
    instructions: list[str] = re.findall(r"^\t(v_.*?) *//", listing, re.M)
    for at, instruction in enumerate(instructions):
        opcode = re.sub(r"_(e32|e64|sdwa|dpp)$", "", instruction.split()[0])
        if NEVER.match(opcode):
            yield f"an inexact instruction: {instruction}"
        elif opcode in REFINEMENTS and not is_refined(opcode, instructions, at):
            yield f"an estimate that is not refined: {instruction}"


def wrong_modes(code: Path) -> Iterator[str]:
    """A kernel's descriptor must ask for rounding to nearest, and keep subnormals."""
    listing = output_of("llvm-objdump", "--disassemble-all", "--section=.rodata", code)
    for setting in re.findall(r"float_(?:round_mode_\w+ [^0]|denorm_mode_\w+ [^3])", listing):
        yield f"a wrong mode: {setting}"


def licences(code: Path) -> Iterator[str]:
    if ".llvmbc" not in sections_of(code):
        yield "no bitcode: compile with -Xclang -fembed-bitcode=all"
        return
    with section(code, ".llvmbc") as bitcode:
        listing = output_of("llvm-dis", bitcode, "-o", "-")
    for name, pattern in LICENCES.items():
        if found := re.search(rf"^(?!@).*?(?:{pattern}).*", listing, re.M):
            yield f"{name}: {found[0].strip()[:200]}"


def complaints(file: Path) -> Iterator[str]:
    for code in hip_code_objects(file):
        for complaint in (*licences(code), *wrong_modes(code), *inexact_instructions(code)):
            yield f"{file.name}: {complaint}"
