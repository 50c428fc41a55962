package dev.baton.examples.mybatis;

import dev.baton.spring.Cooldown;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ShopController {
    private final Stock stock;

    public ShopController(Stock stock) {
        this.stock = stock;
    }

    @GetMapping("/products/{code}")
    public Product show(@PathVariable String code) {
        return stock.find(code);
    }

    /** A second click is refused, on whichever instance it arrives. After a failure, the customer may try again at once. */
    @PostMapping("/products/{code}/sales")
    @ResponseStatus(HttpStatus.CREATED)
    @Cooldown(value = "'buy:' + #customer + ':' + #code", period = "${shop.double-submit}", resetOn = Exception.class)
    public Sale buy(@PathVariable String code, @RequestParam long customer) {
        return stock.sell(customer, code);
    }
}
