package dev.baton.jdbc.internal.dialect;

import dev.baton.StoreSetupException;
import dev.baton.support.Names;
import java.util.List;
import java.util.Optional;

/**
 * The schemas in which a connection may keep Baton's tables. On MySQL and MariaDB these are databases.
 *
 * @param path where the connection looks for tables, first as it is now and then as it was opened
 * @param withTables the schemas that have Baton's tables
 * @param forNewTables where to create the tables if there are none
 * @param wasRequested whether the user chose the path, so that tables outside it belong to somebody else
 */
public record SchemaSearch(List<String> path, List<String> withTables, String forNewTables, boolean wasRequested) {

    /** Returns the schema to use. It never leads to a second set of tables, unless the user asked for that. */
    public String choose() {
        Optional<String> onPath = path.stream().filter(withTables::contains).findFirst();
        if (onPath.isPresent() || wasRequested || withTables.isEmpty()) {
            return onPath.orElse(forNewTables);
        }
        if (withTables.size() > 1) {
            throw new StoreSetupException("Baton's tables exist in the schemas "
                    + Names.escape(String.join(", ", withTables))
                    + ", and none of them is on the search path. Choose one with currentSchema=NAME in the JDBC URL.");
        }
        return withTables.get(0);
    }
}
