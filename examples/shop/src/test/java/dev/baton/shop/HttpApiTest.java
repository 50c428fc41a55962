package dev.baton.shop;

import static dev.baton.compare.sale.ShopClient.order;
import static dev.baton.shop.Shops.fresh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.compare.sale.ShopClient;
import dev.baton.compare.sale.ShopClient.Reply;
import dev.baton.testkit.Scratch;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The shop as it is served, with nothing of the comparison in it. */
class HttpApiTest {
    @AutoClose
    private static final ConfigurableApplicationContext CONTEXT = SpringApplication.run(
            ShopApplication.class,
            "--server.port=0",
            "--baton.request-timeout=10s",
            "--spring.datasource.url=jdbc:h2:" + Scratch.directory("shop") + "/shop;WRITE_DELAY=0");

    private static final int PORT = CONTEXT.getEnvironment().getProperty("local.server.port", int.class);
    private static final ShopClient SHOP = new ShopClient(PORT);

    @BeforeAll
    static void prepare() {
        SHOP.setStock("tea", "main", 5);
    }

    @Test
    void anOrderIsPlacedReadAndPaid() {
        assertThat(SHOP.send("PUT", "/stock/Apple", "{\"units\": 5}").body()).isEqualTo("""
                {"product":"apple","units":5,"warehouses":{"main":5}}""");

        Reply placed = SHOP.send("POST", "/orders", Shops.order(" A-1 ", "APPLE", 1, " apple ", 2));

        assertThat(placed).isEqualTo(new Reply(201, """
                {"id":"A-1","state":"PLACED","items":[{"product":"apple","quantity":3}]}"""));
        assertThat(SHOP.send("GET", "/orders/A-1", "")).isEqualTo(new Reply(200, placed.body()));
        assertThat(SHOP.send("POST", "/orders/A-1/pay", "").body()).contains("PAID");
        assertThat(SHOP.send("POST", "/orders/A-1/pay", "").status()).isEqualTo(200);
        assertThat(SHOP.send("POST", "/orders/A-1/cancel", "").status()).isEqualTo(409);
        assertThat(SHOP.stock("apple")).isEqualTo(Map.of("main", 2L));
        assertThat(SHOP.send("GET", "/ledger/apple?limit=1", "").json()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | not the JSON    | POST | /orders | {"id": "x", "items": [
            400 | not the JSON    | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 1}]} {}
            400 | not the JSON    | POST | /orders | null
            400 | not the JSON    | POST | /orders | {"id": "x", "id": "y", "items": [{"product": "tea", "quantity": 1}]}
            400 | order id        | POST | /orders | {"items": [{"product": "tea", "quantity": 1}]}
            400 | order id        | POST | /orders | {"id": "x y", "items": [{"product": "tea", "quantity": 1}]}
            400 | 1 to 20 items   | POST | /orders | {"id": "x", "items": []}
            400 | An item has     | POST | /orders | {"id": "x", "items": [null]}
            400 | An item has     | POST | /orders | {"id": "x", "items": [{"product": "tea"}]}
            400 | product code    | POST | /orders | {"id": "x", "items": [{"product": "tea's", "quantity": 1}]}
            400 | from 1 to 1000  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 0}]}
            400 | from 1 to 1000  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": -1}]}
            400 | from 1 to 1000  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 1001}]}
            400 | from 1 to 1000  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 2}, {"product": "tea", "quantity": 9223372036854775807}]}
            400 | field quantity  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 99999999999999999999}]}
            400 | field quantity  | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 1.5}]}
            404 | no product soda | POST | /orders | {"id": "x", "items": [{"product": "soda", "quantity": 1}]}
            409 | not enough      | POST | /orders | {"id": "x", "items": [{"product": "tea", "quantity": 6}]}
            404 | no order x      | POST | /orders/x/pay       | ``
            404 | no order x      | POST | /orders/x/cancel    | ``
            400 | units must be   | PUT  | /stock/tea          | {"units": -1}
            400 | units must be   | PUT  | /stock/tea          | {"units": 1000000001}
            400 | units must be   | PUT  | /stock/tea          | {}
            400 | field depot     | PUT  | /stock/tea          | {"units": 1, "depot": "north"}
            404 | no product soda | GET  | /stock/soda         | ``
            404 | no product soda | GET  | /ledger/soda        | ``
            400 | limit must be   | GET  | /ledger/tea?limit=0 | ``
            400 | after           | GET  | /ledger/tea?after=x | ``
            404 | comparison      | PUT  | /comparison/strategy/no-lock | ``
            """)
    void badInputGetsAProblemAndChangesNothing(int status, String detail, String method, String path, String body) {
        Reply reply = SHOP.send(method, path, body);

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.json().get("detail").asString()).contains(detail);
        assertThat(SHOP.stock("tea")).isEqualTo(Map.of("main", 5L));
        assertThat(SHOP.ledger("tea")).hasSize(1);
    }

    @Test
    void anOversizedBodyIsRefusedThoughItDeclaresNoLength() throws Exception {
        byte[] body = (order(fresh(), "tea", 1) + " ".repeat(20_000)).getBytes(UTF_8);
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + "/orders"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
                .build();

        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(SHOP.ledger("tea")).hasSize(1);
    }

    @Test
    void itemsAndWarehousesAreLimited() {
        String items = String.join(",", Collections.nCopies(21, "{\"product\": \"tea\", \"quantity\": 1}"));
        for (int i = 0; i < 10; i++) {
            SHOP.setStock("spread", "w" + i, 1);
        }

        assertThat(SHOP.send("POST", "/orders", "{\"id\": \"x\", \"items\": [" + items + "]}")
                        .body())
                .contains("1 to 20 items");
        assertThat(SHOP.send("PUT", "/stock/spread", "{\"units\": 1}").body()).contains("at most 10 warehouses");
        assertThat(SHOP.stock("spread")).hasSize(10);
    }

    @Test
    void theMistakesCannotBeServed() {
        assertThatThrownBy(() -> Shop.open("no-lock", CONTEXT)).hasMessageContaining("There is no strategy no-lock");
    }
}
