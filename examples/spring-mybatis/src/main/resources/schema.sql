CREATE TABLE IF NOT EXISTS product (
  code  VARCHAR(40) PRIMARY KEY,
  units INT NOT NULL
);

CREATE TABLE IF NOT EXISTS sale (
  id           CHAR(36) PRIMARY KEY,
  customer     BIGINT NOT NULL,
  product_code VARCHAR(40) NOT NULL,
  sold_on      DATE NOT NULL
);

INSERT INTO product (code, units) VALUES ('tea', 100) ON DUPLICATE KEY UPDATE units = units;
