package dev.baton.spring;

import dev.baton.Baton;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One instance of a shop. Its methods put a lock or a transaction around whatever a test gives them. */
class Shop {
    /** The ways to read and write the stock. Each sells by reading and then writing, which only a lock makes safe. */
    enum Access {
        JDBC,
        JPA,
        MYBATIS
    }

    /** What this thread does after Baton's last check, directly before its commit. */
    static final ThreadLocal<Runnable> BEFORE_COMMIT = ThreadLocal.withInitial(() -> () -> {});

    private final ApplicationContext context;
    private final PlatformTransactionManager transactions;
    private final JdbcTemplate jdbc;
    private final StockMapper myBatis;

    Shop(ApplicationContext context, DataSource dataSource, PlatformTransactionManager transactions) throws Exception {
        this.context = context;
        this.transactions = transactions;
        this.jdbc = new JdbcTemplate(dataSource);
        SqlSessionFactoryBean sessions = new SqlSessionFactoryBean();
        sessions.setDataSource(dataSource);
        sessions.getObject().getConfiguration().addMapper(StockMapper.class);
        this.myBatis = new SqlSessionTemplate(sessions.getObject()).getMapper(StockMapper.class);
        ((AbstractPlatformTransactionManager) transactions).addListener(new TransactionExecutionListener() {
            @Override
            public void beforeCommit(TransactionExecution transaction) {
                BEFORE_COMMIT.get().run();
            }
        });
    }

    @Bean
    static PersistenceManagedTypes entityTypes() {
        return PersistenceManagedTypes.of(Stock.class.getName());
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m")
    @Transactional
    <T> T lockedTransaction(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m")
    <T> T locked(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    <T> T lockedNewTransaction(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m", databaseLock = false)
    @Transactional
    <T> T withoutDatabaseLock(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m", fenced = true)
    @Transactional
    <T> T fenced(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", waitFor = "2m", fenced = true, joinTransaction = true)
    @Transactional
    <T> T fencedJoining(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    @WithLock(value = "'stock:' + #code", fenced = true)
    @Transactional(propagation = Propagation.REQUIRES_NEW, timeout = 60)
    <T> T fencedNewTransaction(String code, Callable<T> body) throws Exception {
        return body.call();
    }

    <T> T transaction(Isolation isolation, Callable<T> body) {
        TransactionTemplate template = new TransactionTemplate(transactions);
        template.setIsolationLevel(isolation.value());
        return template.execute(status -> {
            try {
                return body.call();
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** Does what Boot's default, spring.jpa.open-in-view, does around each web request. */
    <T> T inView(Callable<T> body) throws Exception {
        EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
        try (EntityManager view = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
            return body.call();
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    JdbcTemplate jdbc() {
        return jdbc;
    }

    Baton baton() {
        return context.getBean(Baton.class);
    }

    EntityManager entities() {
        return SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
    }

    Stock entity(String code) {
        return entities().find(Stock.class, code);
    }

    int units(Access access, String code) {
        return switch (access) {
            case JDBC -> jdbc.queryForObject("SELECT units FROM stock WHERE code = ?", Integer.class, code);
            case JPA -> entity(code).units;
            case MYBATIS -> myBatis.units(code);
        };
    }

    boolean sellOne(Access access, String code) {
        int units = units(access, code);
        if (units > 0) {
            switch (access) {
                case JDBC -> jdbc.update("UPDATE stock SET units = ? WHERE code = ?", units - 1, code);
                case JPA -> entity(code).units = units - 1;
                case MYBATIS -> myBatis.setUnits(code, units - 1);
            }
        }
        return units > 0;
    }

    interface StockMapper {
        @Select("SELECT units FROM stock WHERE code = #{code}")
        int units(String code);

        @Update("UPDATE stock SET units = #{units} WHERE code = #{code}")
        void setUnits(@Param("code") String code, @Param("units") int units);
    }

    @Entity
    @Table(name = "stock")
    static class Stock {
        @Id
        String code;

        int units;
    }
}
