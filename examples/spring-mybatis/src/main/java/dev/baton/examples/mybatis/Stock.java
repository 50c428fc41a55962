package dev.baton.examples.mybatis;

import com.baomidou.mybatisplus.core.conditions.query.QueryWrapper;
import dev.baton.spring.RunOnce;
import dev.baton.spring.WithLock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

@Service
public class Stock {
    private static final Logger LOG = LoggerFactory.getLogger(Stock.class);

    private final Product.Table products;
    private final Sale.Table sales;

    public Stock(Product.Table products, Sale.Table sales) {
        this.products = products;
        this.sales = sales;
    }

    public Product find(String code) {
        Product product = products.selectById(code);
        // The database may ignore case and trailing spaces, but lock names are exact. Two spellings would be two locks.
        if (product == null || !product.code().equals(code)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such product.");
        }
        return product;
    }

    /** Reads the stock and writes it back. Without the lock, two buyers could both read the last unit. */
    @WithLock("'stock:' + #code")
    @Transactional
    public Sale sell(long customer, String code) {
        Product product = find(code);
        if (product.units() == 0) {
            throw new ResponseStatusException(HttpStatus.GONE, "The product is sold out.");
        }
        products.updateById(new Product(code, product.units() - 1));
        Sale sale = new Sale(UUID.randomUUID().toString(), customer, code, LocalDate.now(ZoneOffset.UTC));
        sales.insert(sale);
        return sale;
    }

    /** Every instance is scheduled to do this, and one of them does it. */
    @Scheduled(cron = "${shop.report-cron}", zone = "UTC")
    @RunOnce("sales-report")
    public void reportSales() {
        LocalDate yesterday = LocalDate.now(ZoneOffset.UTC).minusDays(1);
        LOG.info(
                "Units sold on {}: {}",
                yesterday,
                sales.selectCount(new QueryWrapper<Sale>().eq("sold_on", yesterday)));
    }
}
