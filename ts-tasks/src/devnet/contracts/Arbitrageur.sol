// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Swapper.sol";

/// Trades a cycle with its own tokens, and logs the profit as its balance shows it.
contract Arbitrageur is Swapper {
    event Arbitrage(address indexed profitToken, uint256 profit);

    modifier logsProfit(Leg memory first) {
        Token token = Token(tokenIn(first));
        uint256 opening = token.balanceOf(address(this));
        _;
        emit Arbitrage(address(token), token.balanceOf(address(this)) - opening);
    }

    constructor(WrappedEther weth_) Swapper(weth_) {}

    function cycle(Leg[] memory legs, uint256 amount) external logsProfit(legs[0]) {
        swapAlong(legs, amount, address(this));
    }

    /// The first leg, on V3, is paid from the proceeds of the rest, so its Swap is logged last.
    function flashCycle(Leg memory first, Leg[] memory rest, uint256 amount) external logsProfit(first) {
        swapV3(first, amount, address(this), address(this), rest);
    }
}
