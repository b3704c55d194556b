written_by: model-written, from the tables' definitions and before any draft was seen
as_of: "2026-12-01T00:00:00Z"
questions:
  # One table
  - {id: one-customers, question: "How many customers do we have?", sql: SELECT count() FROM broker.sbCustomer}
  - {id: one-customers-country, question: "Number of customers by country", sql: "SELECT sbCustCountry, count() FROM broker.sbCustomer GROUP BY 1"}
  - {id: one-tickers-exchange, question: "How many tickers are there per exchange?", sql: "SELECT sbTickerExchange, count() FROM broker.sbTicker GROUP BY 1"}
  - {id: one-commission, question: "Total commission in April 2023", sql: "SELECT sum(sbTxCommission) FROM broker.sbTransaction WHERE toYYYYMM(sbTxDateTime) = 202304"}
  - {id: one-close, question: "What is the average closing price?", sql: SELECT avg(sbDpClose) FROM broker.sbDailyPrice}
  - {id: one-active-merchants, question: "How many active merchants are there?", sql: "SELECT count() FROM consumer_div.merchants WHERE status = 'active'"}
  - {id: one-kyc, question: "Users by KYC status", sql: "SELECT kyc_status, count() FROM consumer_div.users GROUP BY 1"}
  - {id: one-unread, question: "How many unread notifications are there?", sql: "SELECT count() FROM consumer_div.notifications WHERE status = 'unread'"}
  - {id: one-gateway, question: "Total wallet transaction amount by gateway", sql: "SELECT gateway_name, sum(amount) FROM consumer_div.wallet_transactions_daily GROUP BY 1"}
  - {id: one-sessions-device, question: "Sessions by device type", sql: "SELECT device_type, count() FROM consumer_div.user_sessions GROUP BY 1"}
  # Several tables
  - {id: span-top-customers, question: "Top 3 customers by transaction amount", sql: "SELECT sbCustName, sum(sbTxAmount) AS s FROM broker.sbTransaction JOIN broker.sbCustomer ON sbTxCustId = sbCustId GROUP BY sbCustId, sbCustName ORDER BY s DESC LIMIT 3"}
  - {id: span-customer-country, question: "Number of transactions by customer country", sql: "SELECT sbCustCountry, count() FROM broker.sbTransaction LEFT JOIN broker.sbCustomer ON sbTxCustId = sbCustId GROUP BY 1"}
  - {id: span-ticker-type, question: "Total shares by ticker type", sql: "SELECT sbTickerType, sum(sbTxShares) FROM broker.sbTransaction LEFT JOIN broker.sbTicker ON sbTxTickerId = sbTickerId GROUP BY 1"}
  - {id: span-symbol, question: "How many transactions were there for AAPL?", sql: "SELECT count() FROM broker.sbTransaction JOIN broker.sbTicker ON sbTxTickerId = sbTickerId WHERE sbTickerSymbol = 'AAPL'"}
  - {id: span-volume, question: "Average volume by ticker symbol", sql: "SELECT sbTickerSymbol, avg(sbDpVolume) FROM broker.sbDailyPrice LEFT JOIN broker.sbTicker ON sbDpTickerId = sbTickerId GROUP BY 1"}
  - {id: span-tax, question: "Total tax paid by suspended customers", sql: "SELECT sum(sbTxTax) FROM broker.sbTransaction JOIN broker.sbCustomer ON sbTxCustId = sbCustId WHERE sbCustStatus = 'suspended'"}
  - {id: span-coupons-category, question: "Number of coupons by merchant category", sql: "SELECT m.category, count() FROM consumer_div.coupons AS c LEFT JOIN consumer_div.merchants AS m ON c.merchant_id = m.mid GROUP BY 1"}
  - {id: span-coupons-merchant, question: "How many coupons does TechMart have?", sql: "SELECT count() FROM consumer_div.coupons AS c JOIN consumer_div.merchants AS m ON c.merchant_id = m.mid WHERE m.name = 'TechMart'"}
  - {id: span-notifications, question: "Notifications by user country", sql: "SELECT u.country, count() FROM consumer_div.notifications AS n LEFT JOIN consumer_div.users AS u ON n.user_id = u.uid GROUP BY 1"}
  - {id: span-sessions, question: "How many sessions did business users have?", sql: "SELECT count() FROM consumer_div.user_sessions AS s JOIN consumer_div.users AS u ON s.user_id = u.uid WHERE u.user_type = 'business'"}
  - {id: span-sessions-user, question: "Number of sessions per username", sql: "SELECT u.username, count() FROM consumer_div.user_sessions AS s LEFT JOIN consumer_div.users AS u ON s.user_id = u.uid GROUP BY 1"}
