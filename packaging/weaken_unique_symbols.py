"""Makes the GNU unique symbols of these shared libraries ordinary weak ones.

The loader keeps one of each unique symbol for the whole process, whatever library holds it. Two copies of libstdc++
then share some numbers of their locales' facets and not others, and the second to load crashes on reading a number.
"""

import sys

from elftools.elf.elffile import ELFFile

GNU_UNIQUE, WEAK = 10, 2
INFO_OFFSET = 4  # In a 64-bit symbol. That byte holds the binding above the type.


def weaken(path: str) -> None:
    with open(path, "r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        symbols = bytearray(table.data())
        for place in range(INFO_OFFSET, len(symbols), table["sh_entsize"]):
            if symbols[place] >> 4 == GNU_UNIQUE:
                symbols[place] = WEAK << 4 | symbols[place] & 15
        file.seek(table["sh_offset"])
        file.write(symbols)


if __name__ == "__main__":
    for library in sys.argv[1:]:
        weaken(library)
