# What `plumbline context init` reads into the words of a name.

# A table that is a copy, or a step on the way to another. It gets no metrics.
copy: [old, tmp, temp, bak, backup, copy, staging, stg, deprecated, legacy, scratch]
# Words in a table's name that say nothing of its rows.
filler: [fct, fact, dim, tbl, all, dist, distributed]
# The last word of a column that identifies something.
identifier: [id, uuid, guid, hash, key]
# A time that says when the row's event happened.
event_time: [created, occurred, event, time, timestamp, ts, date, day]
# A time that says something else.
other_time: [updated, modified, ingested, inserted, loaded, synced, deleted, expires, expiry, birth, dob, version, last]
# The first word of a number that is yes or no.
flag: [is, has, was]
# The last word of a number that is a label. It is grouped by, never added up.
label: [status, type, kind, code, tier, level, year, quarter, month, week, day, hour]
# The last word of a number that is no quantity.
no_quantity: [version, ver, sign, index, idx, number, no, num, seq, sequence, rank, position, nonce, decimals, zip, port, lat, latitude, lon, lng, longitude, time, timestamp, ts, date, at]
# Any word of a quantity that adds up, as a plural such as `clicks` does too. Any other is only averaged.
additive: [amount, amt, total, subtotal, sum, count, cnt, num, n, quantity, qty, revenue, income, profit, cost, spend, spent, fee, tax, vat, discount, tip, fare, commission, refund, refunded, paid, payout, gross, net, gmv, volume, value, usd, eur, gbp, used, sold, sent, received, duration, distance, shipping, freight]
# Any word of a table of states at a moment, in which nothing adds up over time.
states: [snapshot, snapshots, balance, balances, inventory, stock, levels, positions, holdings]
# Any word of a column that names a row's currency.
currency: [currency, ccy]
# A plural that is an amount of money. Other plurals are counts.
money: [cents, pence, micros, sales, fees, costs, taxes, discounts, earnings, proceeds, refunds, charges]
# Any word of a quantity that is in no currency, or in a fixed one.
no_money: [usd, eur, gbp, count, cnt, num, n, quantity, qty, units, items, duration, distance, seconds, minutes, days, rating, score, percent, pct]
# Any word of a quantity whose sum means nothing. It is only averaged.
not_additive: [price, rate, ratio, percent, pct, share, score, rating, age, balance, avg, average, mean, median, min, max, open, high, low, close, temperature, unique, distinct, uniq, per, stars, years, height, width, length, depth, degrees, celsius, percentile, running, cumulative, lifetime, ytd, remaining, limit, users, visitors, followers, members, subscribers]
# Engines that consume a row when it is read, or hold none.
unreadable_engines: [Kafka, RabbitMQ, NATS, S3Queue, AzureQueue, FileLog, "Null", Set]
