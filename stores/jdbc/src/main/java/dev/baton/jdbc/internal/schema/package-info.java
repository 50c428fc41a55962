/** Finds and creates the tables, and pauses grants when the database may have forgotten its holders. */
@NullMarked
package dev.baton.jdbc.internal.schema;

import org.jspecify.annotations.NullMarked;
