"""Writes bcryptprimitives.dll, which every Go program loads and Wine 8 lacks.

It has no code: its one export, ProcessPrng, forwards to RtlGenRandom in advapi32.
"""
import struct
import sys

SECTION, BLOCK = 0x1000, 512  # the address of the only section, and the alignment in the file
dll, function, target = b"bcryptprimitives.dll\0", b"ProcessPrng\0", b"advapi32.SystemFunction036\0"

strings = SECTION + 50
directory = struct.pack("<IIHHIIIIIII", 0, 0, 0, 0, strings, 1, 1, 1, SECTION + 40, SECTION + 44, SECTION + 48)
tables = struct.pack("<IIH", strings + len(dll + function), strings + len(dll), 0)
exports = directory + tables + dll + function + target

dos = b"MZ".ljust(60, b"\0") + struct.pack("<I", 64)
coff = b"PE\0\0" + struct.pack("<HHIIIHH", 0x8664, 1, 0, 0, 0, 240, 0x2022)
optional = struct.pack(
    "<HBBIIIIIQIIHHHHHHIIIIHHQQQQII", 0x20B, 0, 0, 0, BLOCK, 0, 0, 0, 0x180000000, 4096, BLOCK,
    6, 0, 0, 0, 6, 0, 0, 0x2000, BLOCK, 0, 3, 0x160, 1 << 20, 4096, 1 << 20, 4096, 0, 16,
) + struct.pack("<II", SECTION, len(exports)).ljust(128, b"\0")
section = struct.pack("<8sIIIIIIHHI", b".edata", len(exports), SECTION, BLOCK, BLOCK, 0, 0, 0, 0, 0x40000040)

with open(sys.argv[1], "wb") as file:
    file.write((dos + coff + optional + section).ljust(BLOCK, b"\0") + exports.ljust(BLOCK, b"\0"))
