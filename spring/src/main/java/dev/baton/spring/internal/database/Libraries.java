package dev.baton.spring.internal.database;

import org.springframework.util.ClassUtils;

/** Which of the optional libraries the application has. Code that names one's classes must ask here first. */
public final class Libraries {
    public static final boolean JDBC = has("org.springframework.jdbc.datasource.ConnectionHolder");
    public static final boolean FENCE = JDBC && has("dev.baton.jdbc.JdbcFence");
    public static final boolean R2DBC = has("org.springframework.r2dbc.connection.ConnectionHolder");
    public static final boolean SPRING_TEST = has("org.springframework.test.context.transaction.TestTransaction");
    public static final boolean TRANSACTIONS = has("org.springframework.transaction.TransactionExecution");

    static final boolean JPA =
            has("org.springframework.orm.jpa.JpaTransactionManager") && has("jakarta.persistence.EntityManager");
    static final boolean HIBERNATE = JPA && has("org.hibernate.Session");
    static final boolean MYBATIS = has("org.mybatis.spring.SqlSessionHolder");
    static final boolean PGJDBC = has("org.postgresql.core.BaseConnection");

    private Libraries() {}

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, Libraries.class.getClassLoader());
    }
}
