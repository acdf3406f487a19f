// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./FeedProxy.sol";
import "./Token.sol";
import "./Uniswap.sol";

/// The hook of a WBTC/USDC pool with a dynamic fee. It fills small sales itself, so the pool logs a Swap of 0 and 0.
contract Hook {
    uint24 private constant OVERRIDE_FEE = 0x400000;
    uint256 private constant LARGEST_FILL = 0.001e8;

    FeedProxy private immutable bitcoinPrice;
    uint24 private immutable fee;

    constructor(FeedProxy bitcoinPrice_, uint24 fee_) {
        bitcoinPrice = bitcoinPrice_;
        fee = fee_;
    }

    function beforeSwap(address, PoolKey calldata key, SwapParams calldata params, bytes calldata) external returns (bytes4, int256 deltas, uint24) {
        uint256 sold = uint256(-params.amountSpecified);
        if (params.zeroForOne && sold <= LARGEST_FILL) deltas = fill(key, sold);
        return (this.beforeSwap.selector, deltas, fee | OVERRIDE_FEE);
    }

    function fill(PoolKey calldata key, uint256 sold) private returns (int256 deltas) {
        (, int256 price,,,) = bitcoinPrice.latestRoundData();
        uint256 bought = sold * uint256(price) / 1e10;
        PoolManager manager = PoolManager(msg.sender);
        manager.take(key.currency0, address(this), sold);
        manager.sync(key.currency1);
        Token(key.currency1).transfer(msg.sender, bought);
        manager.settle();
        return int256(sold << 128 | uint128(int128(-int256(bought))));
    }
}
