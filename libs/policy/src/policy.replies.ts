import { z } from 'zod';
import { receipt } from '@metaledger/requests';

export const Policy = z.object({
  refuse: z.array(z.string()).describe('The rules whose warnings refuse a change, as errors do'),
  requiredApprovals: z.int().describe('How many approvals a change of the environment needs'),
});
export type Policy = z.infer<typeof Policy>;

export const PolicySaved = Policy.extend(receipt);
export type PolicySaved = z.infer<typeof PolicySaved>;
