// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import "./Token.sol";

/// Like the real WETH, it logs no Transfer when ether is wrapped or unwrapped.
contract WrappedEther is Token("Wrapped Ether", "WETH", 18, address(0)) {
    event Deposit(address indexed dst, uint256 wad);
    event Withdrawal(address indexed src, uint256 wad);

    function deposit() external payable {
        totalSupply += msg.value;
        balanceOf[msg.sender] += msg.value;
        emit Deposit(msg.sender, msg.value);
    }

    function withdraw(uint256 value) external {
        balanceOf[msg.sender] -= value;
        totalSupply -= value;
        (bool isSent,) = msg.sender.call{value: value}("");
        require(isSent, "ether refused");
        emit Withdrawal(msg.sender, value);
    }
}
