/** Tables, progress bars and colour, for the command line, the shop and the benchmarks. */
@NullMarked
package dev.baton.terminal;

import org.jspecify.annotations.NullMarked;
