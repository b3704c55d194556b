# What `plumbline context init` reads into the words of a name.

# Spelling

abbreviations: {acct: account, addr: address, amt: amount, bal: balance, cat: category, ccy: currency, cd: code, cnt: count, cntry: country, ctry: country, curr: currency, cust: customer, dept: department, desc: description, descr: description, disc: discount, dt: date, emp: employee, loc: location, mgr: manager, mkt: market, nbr: number, nm: name, ord: order, org: organization, pmt: payment, prod: product, pwd: password, qty: quantity, sts: status, tel: phone, tot: total, trx: transaction, tx: transaction, txn: transaction, typ: type, usr: user}
# The end of a word that may be two words written as one, if the rest is a known word: `custkey`.
endings: [id, key, code, name, no, date, time, type, count, total, line]
# The same, whatever the rest is: `extendedprice`.
sure_endings: [price, status, amount, number, priority, segment, flag, cost, method, balance, quantity, country]

# Tables

# A table that is a copy, or a step on the way to another. It gets no metrics.
copy: [old, tmp, temp, bak, backup, copy, staging, stg, deprecated, legacy, scratch]
# Words in a table's name that say nothing of its rows.
filler: [fct, fact, dim, tbl, tb, all, dist, distributed, local, raw, mv, vw, view, dict, dictionary, lookup, master, latest, current, deduped]
# Words in a table's name that say how often it is written.
cadence: [hourly, daily, weekly, monthly, snapshot, snapshots]
# The last word of a table of states at a moment, in which nothing adds up over time.
states: [balance, inventory, stock, level, position, holding]
# Engines that consume a row when it is read, or hold none.
unreadable_engines: [Kafka, RabbitMQ, NATS, S3Queue, AzureQueue, FileLog, "Null", Set]

# Keys

# The last word of a column that identifies something.
identifier: [id, uuid, guid, hash, key, pk, fk, sk]
# The last word of a column that may do so, and that people also use.
code: [code, number, "no", num, ref, sku, symbol, slug, iso, address]
# The last word of the name by which people know a record, best first.
display: [name, title, username, nickname, handle, label, symbol, code]
# The first word of a key that belongs to another system.
foreign: [external, ext, legacy, old, remote, upstream, third]
# Columns that may refer to a table though they don't name it, by their last word or else their first.
# If a group is `sure`, few and small numbers will do. Otherwise they must spread over the table's keys.
roles:
  - columns: [seller, vendor, supplier, merchant, manufacturer, maker]
    tables: [seller, vendor, supplier, merchant, manufacturer, company]
  - columns: [by, manager, supervisor, boss, reports, rep, representative, salesperson, salesman, agent, assignee, assigned, approver, owner, technician, cashier, clerk, employee, staff, head, lead]
    tables: [employee, staff, agent, rep, salesperson, worker, technician, doctor, nurse, teacher]
    sure: true
  - columns: [by, manager, assignee, assigned, approver, owner, author, creator, editor, reviewer, reporter, requester, referrer, inviter]
    tables: [user, member, person]
    sure: true
  - columns: [seller, host, lender, follower, followee, driver, winner]
    tables: [user, member, person, account]
  - columns: [buyer, purchaser, payer, payee, sender, receiver, recipient, guest, borrower, rider, passenger, referrer, referred, reviewer, user, customer, client, member, subscriber]
    tables: [user, member, person, account, customer, client]
  - columns: [origin, destination, dest, source, target, from, to, pickup, dropoff, departure, arrival, start, end]
    tables: [airport, station, location, warehouse, city, port, zone, stop, depot, site, account]
# The two sides of one act. If one refers to a table of `accounts`, so may the other.
counterparts: [[buyer, seller], [payer, payee], [sender, receiver], [sender, recipient], [guest, host], [borrower, lender], [follower, followee]]
accounts: [user, member, person, account]
# The two times between which a version of a row holds, without a last word such as `at` or `date`.
validity: [[valid_from, valid_to], [valid_from, valid_until], [effective_from, effective_to], [effective_start, effective_end], [dbt_valid_from, dbt_valid_to]]

# Times

# Any word of a number that may hold a time.
event_time: [created, occurred, event, time, timestamp, ts, date, day]
# A time that says when the row's event happened.
beginning: [created, occurred, event, timestamp, ts, placed, start, started, signup, signed, join, joined, registered, opened, issued, hire, hired]
# A time that says when the row was written.
load_time: [updated, modified, ingested, inserted, loaded, synced, version]
# Any other time that isn't that of the row's event.
other_time: [deleted, expires, expiry, birth, dob, last, until, due]

# Columns

# The first word of a number that is yes or no.
flag: [is, has, was]
# The last word of a number that is a label. It is grouped by, never added up.
label: [status, type, kind, code, tier, level, priority, year, quarter, month, week, day, hour]
# The last word of text that nobody groups by.
free_text: [description, note, notes, comment, comments, message, text, body, content, summary, bio, url, uri, link, image, logo, json, payload, str]
# Any word of a flag or a time that marks rows which perhaps shouldn't count.
doubtful_rows: [test, internal, demo, deleted]
# The last word of a number that is no quantity.
no_quantity: [version, ver, sign, index, idx, number, "no", num, seq, sequence, rank, position, nonce, decimals, zip, port, lat, latitude, lon, lng, longitude, time, timestamp, ts, date, at, by]
# Any word of a quantity that adds up, as a plural such as `clicks` does too. Any other is only averaged.
additive: [amount, total, subtotal, sum, count, num, "n", quantity, revenue, income, profit, cost, spend, spent, budget, fee, tax, vat, discount, tip, fare, commission, refund, refunded, paid, payout, gross, net, gmv, volume, value, usd, eur, gbp, used, sold, sent, received, duration, distance, shipping, freight]
# Any word of a quantity whose sum means nothing. It is only averaged.
not_additive: [unit, price, rate, ratio, percent, pct, share, score, rating, age, avg, average, mean, median, min, max, open, high, low, close, temperature, unique, distinct, uniq, per, stars, years, height, width, length, depth, degrees, celsius, percentile, running, cumulative, lifetime, ytd, remaining, limit, users, visitors, followers, members, subscribers]
# Any word of a quantity that adds up across entities, but not over time.
levels: [balance, hand, stock, inventory, mrr, arr, headcount, outstanding]
# A quantity's name that means little without its table's.
generic: [total, amount, value, count]
# A plural that is an amount of money. Other plurals are counts.
money: [cents, pence, micros, sales, fees, costs, taxes, discounts, earnings, proceeds, refunds, charges]
# Any word of a quantity that is in no currency.
no_money: [count, num, "n", quantity, units, items, duration, distance, weight, hand, rating, score, rate, percent, pct]
# Words for a currency, and for other units.
currencies: [usd, eur, gbp, chf, cad, aud, jpy, inr, brl, sek, nok, dkk]
units: {ms: ms, millis: ms, milliseconds: ms, sec: seconds, secs: seconds, seconds: seconds, mins: minutes, minutes: minutes, hours: hours, days: days, km: km, miles: miles, kg: kg, bytes: bytes, kwh: kWh}
# Fractions of a currency, with their decimal places.
minor_units: {cents: 2, pence: 2, micros: 6}
# Currencies that don't have a hundred minor units.
odd_currencies: [BHD, BIF, CLP, DJF, GNF, IQD, ISK, JOD, JPY, KMF, KRW, KWD, LYD, OMR, PYG, RWF, TND, UGX, VND, VUV, XAF, XOF, XPF]

# Hidden columns

# The end of a name, before a last word such as `hash` or `number`, of a secret or a contact detail.
private: [password, passwd, passphrase, secret, salt, otp, pin, credentials, api_key, apikey, private_key, secret_key, access_key, access_token, refresh_token, auth_token, api_token, session_token, reset_token, bearer_token, ssn, social_security, national_id, tax_id, passport, iban, cvv, cvc, card_number, account_number, routing_number, email, emails, e_mail, phone, telephone, mobile, fax, msisdn, ip, ips, street, dob, birthdate, birthday, birth_date, date_of_birth]
private_endings: [hash, hashed, digest, encrypted, number, "no", num, address, addresses, code]
