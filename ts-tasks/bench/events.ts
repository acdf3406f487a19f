/** The events that the made-up chains log. */
export const EVENTS = {
  transfer: 'Transfer(address,address,uint256)',
  approval: 'Approval(address,address,uint256)',
  answer: 'AnswerUpdated(int256,uint256,uint256)',
  sync: 'Sync(uint112,uint112)',
  v2Swap: 'Swap(address,uint256,uint256,uint256,uint256,address)',
  v3Swap: 'Swap(address,address,int256,int256,uint160,uint128,int24)',
  v4Swap: 'Swap(bytes32,address,int128,int128,uint160,uint128,int24,uint24)',
  v4Liquidity: 'ModifyLiquidity(bytes32,address,int24,int24,int256,bytes32)',
}
