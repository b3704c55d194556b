terms:
  - term: volume
    definition: >-
      Dollar value moved. Three teams use the word: for swaps on DEXes, for perpetual futures
      fills, and for bridge transfers. The three are never added together.
    means: [dex_volume, perp_volume, bridge_volume]
  - term: fees
    definition: What users paid, to a DEX's pools, the perps exchange, a bridge or the chain itself.
    means: [dex_fees, perp_fees, bridge_fees, gas_fees]
  - term: DAU
    definition: Daily active users, which here means active wallets, counted day by day.
    means: [active_wallets]
    grain: day
  - term: hop
    definition: One pool swap in a trade's route. A trade from PEPE to USDC by way of WETH has two.
  - term: signer
    definition: The wallet that signed a transaction. It is the user, which a router is not.
  - term: mint
    definition: A transfer from the zero address, which creates tokens. A burn is one to that address.
  - term: base units
    definition: A token amount as stored on chain. Divide by ten to the power of the token's decimals.
  - term: perps
    definition: Perpetual futures, which have no expiry and are held near spot by funding payments.
    synonyms: [perpetuals, perpetual futures]
  - term: leg
    definition: One side of a bridge transfer, either sent on one chain or received on another.
  - term: PLMB
    definition: The made-up token in which node rewards are paid. It has 18 decimals.
