-- KEYS: order, unpaid. ARGV: order id.
if redis.call('HGET', KEYS[1], 'state') == 'PLACED' then
  redis.call('HSET', KEYS[1], 'state', 'PAID')
  redis.call('ZREM', KEYS[2], ARGV[1])
end
return 'done'
