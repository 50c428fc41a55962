package dev.baton.jdbc;

import static dev.baton.jdbc.Sandbox.LONG_LEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** A data source of real connections, whose statements a test can count or hold up just before they run. */
final class Tap {
    interface Observer {
        void beforeExecute(String sql) throws Exception;
    }

    interface Handler {
        Object handle(String method, Object[] arguments, Callable<Object> proceed) throws Exception;
    }

    private Tap() {}

    static DataSource on(Sandbox db, Observer observer) {
        return dataSource(() -> wrap(Connection.class, db.open(), (method, arguments, proceed) -> {
            Object result = proceed.call();
            return !method.equals("prepareStatement")
                    ? result
                    : wrap(PreparedStatement.class, (PreparedStatement) result, (call, ignored, execute) -> {
                        if (call.startsWith("execute")) {
                            observer.beforeExecute((String) arguments[0]);
                        }
                        return execute.call();
                    });
        }));
    }

    static DataSource dataSource(Callable<Connection> connect) {
        return wrap(DataSource.class, null, (method, arguments, proceed) -> connect.call());
    }

    static <T> T wrap(Class<T> type, T target, Handler handler) {
        return type.cast(Proxy.newProxyInstance(
                Tap.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> handler.handle(method.getName(), arguments, () -> {
                    try {
                        return method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause() instanceof Exception cause ? cause : e;
                    }
                })));
    }

    /** Returns a data source whose statements are changed before they are prepared. */
    static DataSource rewriting(Sandbox db, UnaryOperator<String> rewrite) {
        return dataSource(() -> wrap(Connection.class, db.open(), (method, arguments, proceed) -> {
            if (method.equals("prepareStatement")) {
                arguments[0] = rewrite.apply((String) arguments[0]);
            }
            return proceed.call();
        }));
    }

    /** Returns the statements of one lock and unlock, which are one round trip each. */
    static List<String> statementsOfALockAndUnlock(Sandbox db) {
        List<String> statements = new CopyOnWriteArrayList<>();
        Bare client = new Bare(db, JdbcStores.of(on(db, statements::add)), LONG_LEASE);
        // Background work adds statements to some of the rounds.
        return IntStream.range(0, 20)
                .mapToObj(round -> {
                    statements.clear();
                    Claim claim = client.exclusive("name");
                    assertThat(client.claim(claim)).isInstanceOf(Answer.Granted.class);
                    client.release(claim);
                    return List.copyOf(statements);
                })
                .min(Comparator.comparing(List::size))
                .orElseThrow();
    }

    /** Returns a data source that counts the rows that are read through it. */
    static DataSource countingRows(Sandbox db, AtomicInteger rows) {
        Handler counting = (method, arguments, proceed) -> {
            rows.addAndGet(method.equals("next") ? 1 : 0);
            return proceed.call();
        };
        Handler statement = (method, arguments, proceed) -> method.equals("getResultSet")
                ? wrap(ResultSet.class, (ResultSet) proceed.call(), counting)
                : proceed.call();
        return dataSource(() -> wrap(
                Connection.class,
                db.open(),
                (method, arguments, proceed) -> method.equals("prepareStatement")
                        ? wrap(PreparedStatement.class, (PreparedStatement) proceed.call(), statement)
                        : proceed.call()));
    }
}
