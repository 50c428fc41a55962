-- Only MySQL and MariaDB read the comments that start with "!". By default they would ignore an order id's case.

CREATE TABLE IF NOT EXISTS shop_stock (
  product   VARCHAR(32) NOT NULL,
  warehouse VARCHAR(32) NOT NULL,
  units     BIGINT      NOT NULL,
  version   BIGINT      NOT NULL,
  PRIMARY KEY (product, warehouse)
) /*! CHARACTER SET ascii COLLATE ascii_bin */;

-- The unique key is the index for finding unpaid orders: MySQL has no CREATE INDEX IF NOT EXISTS.
CREATE TABLE IF NOT EXISTS shop_order (
  id        VARCHAR(64)    PRIMARY KEY,
  state     VARCHAR(9)     NOT NULL,
  parts     VARCHAR(16000) NOT NULL,
  placed_at BIGINT         NOT NULL,
  UNIQUE (state, placed_at, id)
) /*! CHARACTER SET ascii COLLATE ascii_bin */;

CREATE TABLE IF NOT EXISTS shop_ledger (
  id           BIGSERIAL   PRIMARY KEY,
  product      VARCHAR(32) NOT NULL,
  warehouse    VARCHAR(32) NOT NULL,
  units_before BIGINT      NOT NULL,
  units_after  BIGINT      NOT NULL,
  reason       VARCHAR(12) NOT NULL,
  order_id     VARCHAR(64),
  UNIQUE (product, id)
) /*! CHARACTER SET ascii COLLATE ascii_bin */;

CREATE TABLE IF NOT EXISTS shop_lock (
  code VARCHAR(32) PRIMARY KEY
) /*! CHARACTER SET ascii COLLATE ascii_bin */;
