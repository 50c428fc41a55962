package dev.baton.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.Baton;
import dev.baton.Hold;
import dev.baton.StaleTokenException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A process that takes the lock, and sells one unit when it is told to. */
final class Seller {
    private Seller() {}

    public static void main(String[] arguments) throws Exception {
        Baton baton = Sandbox.builder(arguments[0]).lease(Sandbox.LEASE).connect();
        Hold hold = baton.lock("stock").acquire(Waits.LONGEST_WAIT);
        System.out.println("holding");
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            sell(connection, hold);
            System.out.println("outcome: sold");
        } catch (StaleTokenException e) {
            System.out.println("outcome: refused");
        }
    }

    static void sell(Connection connection, Hold hold) throws SQLException {
        connection.setAutoCommit(false);
        JdbcFence.check(connection, hold);
        long units = Sandbox.number(connection, "SELECT units FROM stock");
        Sandbox.execute(connection, "UPDATE stock SET units = " + (units - 1));
        connection.commit();
        connection.setAutoCommit(true);
    }
}
