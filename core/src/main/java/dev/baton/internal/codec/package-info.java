/** The stored form of labels and cell values. */
@NullMarked
package dev.baton.internal.codec;

import org.jspecify.annotations.NullMarked;
